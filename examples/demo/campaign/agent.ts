import type { Gate } from 'human-gate';
import { DRAFTS } from './drafts.ts';

/** What an outreach agent does with a day's drafts. Printing stands in for sending. Resolves to a summary. */
export async function runCampaign(
  gate: Gate,
  report: (line: string) => void,
  signal?: AbortSignal,
): Promise<string> {
  const options = { campaign: 'Spring pricing', requestedBy: 'Outreach agent', locked: ['/to'], signal };
  const unsent: string[] = [];
  let edited = 0;
  for await (const { draft, result, error } of gate.reviewAll(
    DRAFTS,
    'external',
    '#outreach-review',
    options,
  )) {
    if (result?.approved) {
      if (result.feedback) edited++;
      report(`Sent to ${result.content.to}${result.feedback ? ', with edits' : ''}`);
    } else {
      const line = `Not sent to ${draft.to}: ${error?.code ?? result?.outcome}. ${error?.message ?? result?.reason ?? ''}`;
      unsent.push(line);
      report(line);
    }
  }
  return [
    `${DRAFTS.length - unsent.length} of ${DRAFTS.length} sent, ${edited} of them with edits.`,
    ...unsent,
  ].join('\n');
}
