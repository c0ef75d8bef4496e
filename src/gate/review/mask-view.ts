import { listAttachments } from '../content/attachments.ts';
import type { Json } from '../content/json.ts';
import {
  draftMasker,
  maskAnchor,
  quoteMasker,
  secretsShownIn,
  type MaskedSecret,
} from '../content/secrets/masks.ts';
import type { Comment, Finding, Link } from '../gate.ts';
import type { News } from './news.ts';
import type { ShownRule } from './shown-rules.ts';
import type { Settlement } from './state.ts';

/** The parts of a `ReviewView` that can hold a credential. A new part that holds an agent's or a reviewer's words belongs here. */
export interface Texts {
  content: Json;
  original: Json;
  passedOn: Json | undefined;
  locked: string[];
  schema?: Json | undefined;
  lastRound: { content: Json | undefined; reason: string | undefined } | undefined;
  comparedWith: { content: Json } | undefined;
  title: string;
  context: string | undefined;
  links: Link[];
  reason: string | undefined;
  action?: { detail?: string | undefined } | undefined;
  findings: Finding[];
  comments: (Comment & { settled?: Settlement | undefined })[];
  news: News[];
  rules?: ShownRule[] | undefined;
}

/** The view with a mask for each secret in all that an agent or a reviewer wrote. Names, addresses and ids stay. */
export function maskView<View extends Texts>(view: View, secrets: MaskedSecret[]): View {
  if (secrets.length === 0) return view;
  const maskWhole = draftMasker(secrets);
  // The current, the original and the compared text are often one and the same.
  const done = new Map<unknown, unknown>();
  function draft<T>(value: T): T {
    if (!done.has(value)) done.set(value, maskWhole(value));
    return done.get(value) as T;
  }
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
    ...(view.action && { action: { ...view.action, detail: words(view.action.detail) } }),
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
    // An error may quote the draft.
    ...(view.rules && { rules: view.rules.map((rule) => ({ ...rule, error: words(rule.error) })) }),
  } satisfies Texts;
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
