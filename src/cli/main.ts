#!/usr/bin/env node
const args = process.argv.slice(2);

// The hook runs before every tool call of an agent, so it loads nothing that it can do without, and reads no .env.
if (args[0] === 'hook' && !['setup', 'help', '--help', '-h'].includes(args[1] ?? '')) {
  // Should even this import fail, exit code 2 still blocks the call.
  const hook = await import('./hook/run-hook.ts').catch((error: unknown) => {
    process.stderr.write(`human-gate could not start, so the call did not run: ${String(error)}\n`);
    process.exit(2);
  });
  await hook.runHook(args.slice(1));
} else {
  // A reader that stops early, such as `head`, is no fault.
  process.stdout.on('error', (error: NodeJS.ErrnoException) => {
    if (error.code !== 'EPIPE') throw error;
    process.exit();
  });
  await (await import('./program.ts')).runProgram(args);
}
