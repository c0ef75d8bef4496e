import type { CreateFeature } from '../feature.ts';

export const pages: CreateFeature = ({ desk, core, coreSettings }) => ({
  async routes() {
    const { linkRoutes } = await import('../../web/link-routes.ts');
    const { followListLink } = await import('../../channels/email/digest/mailing-list.ts');
    const site = { desk, log: core.log, publicUrl: coreSettings.HUMAN_GATE_PUBLIC_URL };
    return linkRoutes(site, (token) => followListLink(desk, token));
  },
});
