import type { HookDecision } from '../../agents/hook/ask.ts';
import { assessToolUse } from '../../agents/hook/assess-tool-use.ts';
import { readToolUse } from '../../agents/hook/tool-use.ts';
import { InvalidRequestError, messageOf } from '../../gate/errors.ts';
import { readText } from '../../tools/read-input.ts';
import type { Detector } from '../../tools/risk/load-detector.ts';
import { filesOf, parseHookFlags, readHookSettings, timeLeft, WIND_DOWN } from './hook-settings.ts';

const MAX_EVENT_BYTES = 64 * 1024 * 1024;
/** Claude Code blocks the call on this exit code. On any other failure it runs the tool. */
const BLOCK = 2;

/** Ends the process: silently for a harmless call, with a decision for a reviewed one, and otherwise by blocking. */
export async function runHook(args: readonly string[]): Promise<void> {
  let decision: HookDecision | undefined;
  let harmless = false;
  let failure = 'The hook ended before it had an answer.';

  // Every exit passes here, including an uncaught error and an empty event loop.
  process.on('exit', () => {
    process.exitCode = harmless || decision ? 0 : BLOCK;
    if (harmless || decision) return;
    process.stderr.write(
      `The call did not run: the approval gate failed. This is not a rejection.\n${failure}\nDo not retry it or work round the gate. Stop and ask your user what to do.\n`,
    );
  });
  function fail(error: unknown): void {
    failure = messageOf(error);
    process.exit();
  }
  process.on('uncaughtException', fail);

  try {
    const settings = readHookSettings(parseHookFlags(args));
    const { flags, tools, timeout } = settings;
    setTimeout(fail, timeLeft(timeout + WIND_DOWN), 'The hook ran out of time.').unref();
    if (process.stdin.isTTY)
      throw new InvalidRequestError(
        'Claude Code runs this command. To install it, run: human-gate hook setup',
      );

    const event = await readText('-', MAX_EVENT_BYTES);
    const loadDetector = async (): Promise<Detector> =>
      (await import('../../tools/risk/load-detector.ts')).loadDetector(process.env, flags);
    const risk = await assessToolUse(readToolUse(event), { tools, files: filesOf(flags), loadDetector });
    harmless = risk.categories.length === 0;
    if (harmless) return;

    const { askPerson } = await import('./ask-person.ts');
    await askPerson(readToolUse(event, { reviewed: true }), risk, settings, async (given) => {
      const output = { hookSpecificOutput: { hookEventName: 'PreToolUse', ...given } };
      // The decision counts only once it is fully written, because the host ignores partial output.
      await new Promise<void>((resolve, reject) =>
        process.stdout.write(`${JSON.stringify(output)}\n`, (error) => (error ? reject(error) : resolve())),
      );
      decision = given;
    });
    process.exit();
  } catch (error) {
    fail(error);
  }
}
