import type { Gate } from 'human-gate';
import type { Sandbox } from 'human-gate/sandbox';
import { narrate } from '../narrate.ts';
import {
  addFinanceTeam,
  attempt,
  DISCOUNT,
  FOLLOW_UP,
  GOVERNMENT,
  OPTED_OUT,
  POLICY,
  REFUND,
} from './agent.ts';

export async function playPolicy(gate: Gate, sandbox: Sandbox, stopped: AbortSignal): Promise<void> {
  addFinanceTeam(sandbox);
  narrate(
    `An agent tries five things under a sales team's rules. Review them at ${sandbox.url}`,
    [
      'The discount needs Ana in #outreach-review, then Ben or Dev in #finance.',
      'The tender needs Ana, then Chloe or Dev in #legal-private.',
      'Edit "Following up" to go to robin@contoso.example, or to offer 60%, and see what happens.',
      `The rules are in ${POLICY}, and a saved change counts in two seconds. Ctrl-C ends the demo.`,
    ].join('\n'),
  );
  await Promise.all(
    [REFUND, DISCOUNT, GOVERNMENT, OPTED_OUT, FOLLOW_UP].map(async (one) =>
      narrate(one.title, await attempt(gate, one, stopped)),
    ),
  );
  console.log('\nAll five have ended. The page stays up until Ctrl-C.');
  await new Promise((resolve) => stopped.addEventListener('abort', resolve));
}
