import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { callCommand } from '../../support/call-command.ts';
import { COMMAND, startProgram } from '../../support/command.ts';
import { freePort } from '../../support/free-port.ts';
import { startGate } from '../../support/gate.ts';
import { canLimitFiles, limitFiles } from '../../support/limit-files.ts';
import { scratchFolder } from '../../support/scratch.ts';
import { API_KEY, readiness } from '../../support/service.ts';

test.skipIf(!canLimitFiles)(
  'a service whose store and log are on a full disk says so, and recovers',
  async () => {
    const [cwd, port] = [scratchFolder(), await freePort()];
    const url = `http://127.0.0.1:${port}`;
    const env = { HUMAN_GATE_PORT: `${port}`, HUMAN_GATE_API_KEYS: `agent:${API_KEY}` };
    const command = [process.execPath, COMMAND];
    const service = startProgram('sh', ['-c', 'exec "$@" 2>>log', 'sh', ...command, 'serve'], { cwd, env });
    await service.printed(/human-gate is ready/);
    const gate = startGate({ url, apiKey: API_KEY });
    const { id } = await gate.open('Before', 'all', 'inbox');

    limitFiles(service.child.pid!, 0);
    expect(await readiness({ url })).toBe(503);
    const refused = await fetch(`${url}/v1/reviews`, {
      method: 'POST',
      headers: { Authorization: `Bearer ${API_KEY}` },
      body: JSON.stringify({ content: 'Refused', gateLevel: 'all', reviewChannel: 'inbox' }),
    });
    expect(await refused.json()).toMatchObject({
      status: 503,
      detail: expect.stringContaining('Free some space'),
    });
    expect((await gate.list()).items).toMatchObject([{ id }]);
    const doctor = await startProgram('prlimit', ['--fsize=0', ...command, 'doctor'], { cwd, env }).exited;
    expect(doctor).toMatchObject({
      code: 1,
      stdout: expect.stringMatching(/FAIL +store writes .*Free some space/),
    });

    limitFiles(service.child.pid!, 'unlimited');
    await expect.poll(() => readiness({ url })).toBe(200);
    await gate.open('After', 'all', 'inbox');
    expect((await service.stop()).code).toBe(0);
    expect(readFileSync(join(cwd, 'log'), 'utf8')).toMatch(/"lines":\d+,"msg":"log lines were lost"/);
    expect((await callCommand(['audit', 'verify'], { cwd })).stdout).toMatch(/Sound: .* of 2 reviews/);
  },
);

test.skipIf(!canLimitFiles)(
  'doctor says what to do when a full disk has no room for a new store',
  async () => {
    const launch = { cwd: scratchFolder(), env: { HUMAN_GATE_PORT: `${await freePort()}` } };
    const args = ['--fsize=0', process.execPath, COMMAND, 'doctor'];
    const { code, stdout, stderr } = await startProgram('prlimit', args, launch).exited;
    expect([code, stdout + stderr]).toEqual([1, expect.stringContaining('Free some space')]);
  },
);
