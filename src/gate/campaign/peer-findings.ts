import { parseMailbox } from '../address.ts';
import { addressEntries } from '../content/checks/addresses.ts';
import { leaves } from '../content/content.ts';
import type { Json } from '../content/json.ts';
import type { Finding } from '../gate.ts';
import type { ReviewView } from '../review/view.ts';
import { counted } from '../text/format.ts';
import { oneLine } from '../text/reveal.ts';
import { oldWordsFinder, stillSays } from './old-words.ts';
import { mayBeSent, type Peers } from './peers.ts';
import { greetedName, isInAddress, stuckName } from './stuck-name.ts';

/** The mailboxes in a draft's `to`, or else in its `recipients`. Drafts may well share a `cc`. */
function addressees(content: Json, recipients: string[]): string[] {
  const written = leaves(content).flatMap(({ path, value }) =>
    /\/(?:to|e-?mail)(?:\/\d+)?(?:\/address)?$/i.test(path) && typeof value === 'string' ? value : [],
  );
  const entries = (written.length > 0 ? written : recipients).flatMap(addressEntries);
  return [...new Set(entries.flatMap((entry) => parseMailbox(entry) ?? []))];
}

/** Drafts from one template share a title, so their recipient tells them apart. */
export function draftName({ title, content, recipients }: ReviewView): string {
  const [to] = addressees(content, recipients);
  return to ? `${to} · ${title}` : title;
}

/** Gives a function that finds the faults in a draft which show only beside the campaign's other drafts. */
function peerChecks({ drafts, fixes }: Peers): (view: ReviewView) => Finding[] {
  const byAddress = new Map<string, ReviewView[]>();
  for (const view of drafts.filter(mayBeSent)) {
    for (const address of addressees(view.content, view.recipients))
      if (!byAddress.get(address)?.push(view)) byAddress.set(address, [view]);
  }
  // Judged by the drafts as they came, so that correcting half of them does not clear the rest.
  const stuck = stuckName(
    drafts.map(({ original, recipients }) => ({ content: original, to: addressees(original, recipients) })),
  );
  const findOldWords = oldWordsFinder(fixes);

  function duplicate(address: string, id: string): string | [] {
    const others = byAddress.get(address)?.filter((view) => view.id !== id) ?? [];
    if (others.length === 0) return [];
    const approved = others.some(({ status }) => status === 'approved') ? ' One is approved already.' : '';
    return `Duplicate recipient: ${address} also gets ${counted(others.length, 'other draft')} of this campaign.${approved}`;
  }

  return ({ id, content, recipients, open }) => {
    if (!open) return [];
    const to = addressees(content, recipients);
    const greetsStuck = stuck !== undefined && greetedName(content) === stuck && !isInAddress(stuck, to);
    const details = {
      'content.duplicate_recipient': to.flatMap((address) => duplicate(address, id)).slice(0, 3),
      'content.same_greeting': greetsStuck
        ? [`Most drafts of this campaign greet “${oneLine(stuck, 60)}”, whoever they go to.`]
        : [],
      'content.old_words': findOldWords(content).map(stillSays),
    };
    return Object.entries(details).flatMap(([code, found]) =>
      found.map((detail): Finding => ({ code, severity: 'warn', detail })),
    );
  };
}

/** Gives a function that adds those faults to a draft's own findings, so that every screen draws them alike. */
export function peerFindings(peers: Peers): (view: ReviewView) => ReviewView {
  const check = peerChecks(peers);
  return (view) => {
    const found = check(view);
    return found.length > 0 ? { ...view, findings: [...found, ...view.findings] } : view;
  };
}
