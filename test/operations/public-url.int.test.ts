import { expect, test } from 'vitest';
import { findings } from '../support/findings.ts';
import { freePort } from '../support/free-port.ts';
import { scratchFolder } from '../support/scratch.ts';
import { startService } from '../support/service.ts';

test('a service that lacks the public URL of another is told, and doctor warns', async () => {
  const port = await freePort();
  const config = { dataDir: scratchFolder(), port, publicUrl: `http://127.0.0.1:${port}` };
  await startService(config);
  expect(await findings(config)).not.toContain('processes');

  const { logs } = await startService({ dataDir: config.dataDir });
  expect(logs).toContainEqual({
    msg: 'settings differ',
    cause: expect.stringContaining(
      `the public URL ${config.publicUrl}, while this process has no public URL`,
    ),
  });
  expect(await findings(config)).toMatch(/^warn processes: .*the same HUMAN_GATE_PUBLIC_URL/m);
});
