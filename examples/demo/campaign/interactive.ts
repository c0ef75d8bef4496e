import type { Gate } from 'human-gate';
import type { Sandbox } from 'human-gate/sandbox';
import { narrate } from '../narrate.ts';
import { runCampaign } from './agent.ts';
import { DRAFTS, FAULTS, SLIP } from './drafts.ts';

export async function playCampaign(gate: Gate, { url }: Sandbox, stopped: AbortSignal): Promise<void> {
  narrate(
    `An outreach agent has drafted ${DRAFTS.length} mails. Review them at ${url}`,
    [
      'They make one message in #outreach-review. Press Review next; Ctrl-Enter approves and shows the next.',
      `Every draft says "${SLIP.was}" for "${SLIP.now}". Edit one, and you are offered the same fix in the rest.`,
      `${FAULTS.size} drafts should not go out. Review as a list shows the template once, and the odd ones first.`,
      `For a second reviewer, open ${new URL('/?as=ben', url).href} beside it. Ctrl-C ends the demo.`,
    ].join('\n'),
  );
  console.log();
  narrate(
    'Every draft has ended. The page stays up until Ctrl-C.',
    await runCampaign(gate, console.log, stopped),
  );
  await new Promise((resolve) => stopped.addEventListener('abort', resolve));
}
