import type { Gate } from 'human-gate';
import type { Sandbox } from 'human-gate/sandbox';
import { SLACK_UNREACHABLE, TOO_GENEROUS, UNFINISHED, URGENT } from './errands.ts';
import { narrate } from './narrate.ts';
import { reachOut } from './outreach-agent.ts';

export async function playInteractive(gate: Gate, { url }: Sandbox, stopped: AbortSignal): Promise<void> {
  narrate(
    `An outreach agent has drafted four mails. Review them at ${url}`,
    [
      'Three are in #outreach-review: press Edit, or reply "approve" or "reject: why" in a thread.',
      'One could not reach Slack, and is under Mail: press Reply, or a link in it.',
      'What the agent gets back appears here. Ctrl-C ends the demo.',
    ].join('\n'),
  );
  await Promise.all(
    [TOO_GENEROUS, UNFINISHED, SLACK_UNREACHABLE, URGENT].map(async (errand) => {
      narrate(
        errand.draft.subject,
        await reachOut(gate, { ...errand, options: { ...errand.options, signal: stopped } }),
      );
    }),
  );
  console.log('\nAll four have ended. The page stays up until Ctrl-C.');
  await new Promise((resolve) => stopped.addEventListener('abort', resolve));
}
