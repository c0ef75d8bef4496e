import type { CreatePart } from '../part.ts';

export const createPart: CreatePart = ({ desk, core, coreSettings }) => ({
  async routes() {
    const { linkRoutes } = await import('../../http/people/link-routes.ts');
    return linkRoutes({ desk, log: core.log, publicUrl: coreSettings.HUMAN_GATE_PUBLIC_URL });
  },
});
