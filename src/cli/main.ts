#!/usr/bin/env node
const args = process.argv.slice(2);

// The hook runs before every tool call, so it loads as little as possible and reads no .env.
if (args[0] === 'hook' && !['setup', 'help', '--help', '-h'].includes(args[1] ?? '')) {
  process.argv.splice(2, 1);
  try {
    process.getBuiltinModule('node:module').createRequire(import.meta.url)('#built/src/cli/hook/hook.cjs');
  } catch (error) {
    process.stderr.write(`human-gate could not start, so the call did not run: ${String(error)}\n`);
    // On 1, the host would run the tool.
    process.exitCode = 2;
  }
} else {
  // A reader that stops early, such as `head`, is not an error.
  process.stdout.on('error', (error: NodeJS.ErrnoException) => {
    if (error.code !== 'EPIPE') throw error;
    process.exit();
  });
  await (await import('./program.ts')).runProgram(args);
}
