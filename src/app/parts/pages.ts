import type { CreatePart } from '../part.ts';

export const createPart: CreatePart = ({ desk, core, coreSettings }) => ({
  async routes() {
    const { linkRoutes } = await import('../../web/link-routes.ts');
    const { followListLink } = await import('../../channels/email/digest/mailing-list.ts');
    const site = { desk, log: core.log, publicUrl: coreSettings.HUMAN_GATE_PUBLIC_URL };
    return linkRoutes(site, (token) => followListLink(desk, token));
  },
});
