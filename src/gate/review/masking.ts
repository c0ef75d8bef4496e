import type { AddressRules } from '../address.ts';
import { listAttachments } from '../content/attachments.ts';
import type { Json } from '../content/json.ts';
import { findSecrets, type Secret } from '../content/secrets/find-secrets.ts';
import {
  maskAnchor,
  maskDraft,
  quoteMasker,
  secretsShownIn,
  withMasks,
  type MaskedSecret,
} from '../content/secrets/masks.ts';
import type { Finding } from '../gate.ts';
import type { Request, ReviewState } from './state.ts';
import type { ReviewView } from './view.ts';

const unlessEmpty = (secrets: Secret[]): Secret[] | undefined => (secrets.length > 0 ? secrets : undefined);

export function secretsAtOpening(request: Request, last: ReviewState | undefined): Secret[] | undefined {
  const { content, title = '', context = '', findings = [] } = request;
  const notes = [title, context, ...findings.map(({ detail }) => detail)];
  return unlessEmpty(findSecrets(content, notes, last?.secrets));
}

/** New ones go last, because a mask depends on its secret's place in the list. */
export function secretsAfterEdit({ secrets = [] }: ReviewState, edited: Json): Secret[] | undefined {
  const added = findSecrets(edited).filter(({ text }) => !secrets.some((known) => known.text === text));
  return unlessEmpty([...secrets, ...added]);
}

export const secretsOf = ({ secrets = [], id }: ReviewState): MaskedSecret[] => withMasks(secrets, id);

/** The secrets that this delivery must not show: all of them if its channel asks for that, and otherwise none. */
export function secretsKeptFrom(
  state: ReviewState,
  delivery: number,
  channels: readonly AddressRules[],
): MaskedSecret[] {
  const channel = state.secrets && channels.find(({ name }) => name === state.deliveries[delivery]?.channel);
  return channel?.masksCredentials ? secretsOf(state) : [];
}

/** The view with a mask for each secret in all that an agent or a reviewer wrote. Names, addresses and ids stay. */
export function maskView(view: ReviewView, secrets: MaskedSecret[]): ReviewView {
  if (secrets.length === 0) return view;
  const draft = <T>(value: T): T => maskDraft(value, secrets);
  const words = quoteMasker(secrets);
  const { lastRound, comparedWith } = view;
  const masked = {
    content: draft(view.content),
    original: draft(view.original),
    passedOn: draft(view.passedOn),
    locked: draft(view.locked),
    schema: draft(view.schema),
    lastRound: lastRound && {
      ...lastRound,
      content: draft(lastRound.content),
      reason: words(lastRound.reason),
    },
    comparedWith: comparedWith && { ...comparedWith, content: draft(comparedWith.content) },
    title: words(view.title),
    context: words(view.context),
    links: view.links.map(({ label, url }) => ({ label: words(label), url: draft(url) })),
    reason: words(view.reason),
    findings: view.findings.map((finding): Finding => ({
      ...finding,
      detail: words(finding.detail),
      ...(finding.path && { path: draft(finding.path) }),
    })),
    comments: view.comments.map(({ anchor, settled, ...comment }) => ({
      ...comment,
      text: words(comment.text),
      settled: settled && { ...settled, reason: words(settled.reason) },
      ...(anchor && { anchor: words(maskAnchor(anchor, view.content, secrets)) }),
    })),
    news: view.news.map((item) =>
      item.kind === 'words' && item.reason ? { ...item, reason: words(item.reason) } : item,
    ),
  } satisfies Partial<ReviewView>;
  // Comments are left out, or else an outsider could write a mask into one and have the page reveal its secret.
  const { content, original, passedOn, context } = masked;
  const shown = [content, original, passedOn, masked.comparedWith, draft(view.title), context];
  return {
    ...view,
    ...masked,
    attachments: listAttachments(content),
    masks: secretsShownIn(shown, secrets).map(({ kind, mask }) => ({ kind, mask })),
  };
}
