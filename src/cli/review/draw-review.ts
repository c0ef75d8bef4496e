import type { ReviewView } from '../../gate/review/view.ts';
import { versionOf } from '../../gate/service/links.ts';
import { shownFields } from '../../web/review/draft.ts';
import { askerOf, placeOf } from '../../web/review/standing.ts';

/** Each line of someone else's text stands behind a bar, so that none can pass for ours. */
function block(label: string, text: string): string[] {
  return [
    `${label.replace(/\s+/g, ' ')}:`,
    ...text
      .replace(/\r?\n$/, '')
      .split(/\r?\n/)
      .map((line) => `  │ ${line}`),
  ];
}

/** All that the review page shows a person before they decide, as lines. */
export function describeForReviewer(view: ReviewView): string[] {
  const { id, title, deadline, context, editors, recipients, attachments, findings, comments } = view;
  const facts = [
    `Asked by ${askerOf(view)}`,
    ...placeOf(view),
    deadline !== null && `Due ${new Date(deadline).toISOString()}`,
    recipients.length > 0 && `Goes to ${recipients.join(', ')}`,
    editors.length > 0 && `Edited by ${editors.join(', ')}`,
  ];
  return [
    ...block(
      `Review ${id}, version ${versionOf(view)}`,
      [title, facts.filter(Boolean).join(' · ')].join('\n'),
    ),
    ...(context ? block('Context', context) : []),
    '',
    ...shownFields(view).flatMap(({ label, value }) => block(label, value)),
    ...attachments.flatMap(({ filename, bytes, location }) =>
      bytes
        ? block('Attachment (open it in the inbox)', `${filename}, ${bytes.size} bytes`)
        : block('Attachment, not reviewed', `${filename}, from ${location}`),
    ),
    '',
    ...findings.flatMap(({ severity, source, detail }) =>
      block(`Finding (${severity}${source === 'model' ? ', a model’s opinion' : ''})`, detail),
    ),
    ...comments.flatMap((one) =>
      one.settled ? [] : block(`Comment ${one.id} (${one.severity}) by ${one.by}`, one.text),
    ),
  ];
}
