import { DBOS } from '@dbos-inc/dbos-sdk';
import { KILOBYTE, storeArgument, timed } from '../measure.ts';
import { runCycles } from './run.ts';

const review = DBOS.registerWorkflow(async (_draft: string) => DBOS.recv<string>('decision', 3600), {
  name: 'review',
});
DBOS.setConfig({ name: 'bench', systemDatabaseUrl: storeArgument(), logLevel: 'error', enableOTLP: false });
await DBOS.launch();

await runCycles(async (workflowID, rest) => {
  const handle = await DBOS.startWorkflow(review, { workflowID })(KILOBYTE);
  await rest();
  return timed(async () => {
    const [answer] = await Promise.all([handle.getResult(), DBOS.send(workflowID, 'yes', 'decision')]);
    if (answer !== 'yes') throw new Error('The workflow was not approved.');
  });
});
