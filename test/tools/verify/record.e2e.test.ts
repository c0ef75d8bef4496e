import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { RECORDS } from '../../../src/tools/verify/task/project.ts';
import { startCommand } from '../../support/command.ts';
import { lacks } from '../../support/programs.ts';
import { scratchRepository } from './scratch-repository.ts';

describe.skipIf(lacks('git'))('record', () => {
  test("passes on a command's output and exit code, and keeps .env from it", async () => {
    const { run, read } = scratchRepository({ '.env': 'FROM_FILE=yes\n', [RECORDS]: '{"unfinished' });
    const line = 'echo "[$FROM_FILE]" && exit 3';
    expect(await run(['record', '--', line])).toMatchObject({ code: 3, stdout: '[]\n' });
    expect(JSON.parse(read(RECORDS).split('\n')[1]!)).toMatchObject({
      command: line,
      exit_code: 3,
      folder: '.',
    });
  });

  test('gives arguments to the program as they are, and keeps JSON output apart from it', async () => {
    const { stdout, stderr } = await scratchRepository().run([
      'record',
      '--output',
      'json',
      'echo',
      '--task',
      '$HOME;',
    ]);
    expect(JSON.parse(stdout)).toMatchObject({ command: ['echo', '--task', '$HOME;'], exit_code: 0 });
    expect(stderr).toBe('--task $HOME;\n');
  });

  test('records a missing program as a failure, in the encoding that the log has', async () => {
    const { run, write, root } = scratchRepository();
    write({ [RECORDS]: Buffer.from('\ufeff{}\r\n', 'utf16le') });
    expect((await run(['record', '--', './no-such-program'])).code).toBe(127);
    expect(JSON.parse(readFileSync(join(root, RECORDS), 'utf16le').split('\n')[1]!).exit_code).toBe(127);
  });

  test('records a stopped run as a failure, even if the program then exits 0', async () => {
    const { root, env, read } = scratchRepository();
    const script =
      'process.on("SIGTERM", () => process.exit(0)); setTimeout(() => {}, 60000); console.log("ready")';
    const recording = startCommand(['record', '--', process.execPath, '-e', script], { cwd: root, env });
    await recording.printed(/ready/);
    await recording.stop();
    expect(JSON.parse(read(RECORDS)).exit_code).toBe(143);
  });
});
