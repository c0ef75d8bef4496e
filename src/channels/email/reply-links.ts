import type { ReviewView } from '../../gate/review/view.ts';
import { clip } from '../../gate/text/format.ts';
import type { Choice } from './body/blocks.ts';
import { threadOf } from './thread.ts';

/** Ends each mail that a link composes, so that the signature that a mail program appends can be told apart. */
export const LAST_LINE = '(Please write nothing below this line.)';

/** Some mail programs ignore a link of over 2,000 characters, and encoding can make one character twelve. */
const LONGEST_SUBJECT = 100;

/** Links that compose an exact reply to `address`, which holds the reviewer's reply key. */
export function replyLinks(
  view: ReviewView,
  address: string,
): { approve(despite?: string[]): Choice; reject(): Choice; confirm(ids: string[]): Choice } {
  const encode = (text: string): string => encodeURIComponent(text.toWellFormed());
  const to = encode(address).replaceAll('%2B', '+').replace('%40', '@');
  const subject = encode(`Re: ${clip(threadOf(view).subject, LONGEST_SUBJECT)}`);
  const link = (label: string, tone: Choice['tone'], lines: string[]): Choice => ({
    label,
    tone,
    url: `mailto:${to}?subject=${subject}&body=${encode([...lines, '', LAST_LINE, ''].join('\r\n'))}`,
  });
  return {
    approve(despite = []) {
      const confirms = despite.length > 0 ? [`Approve despite ${despite.join(', ')}`] : [];
      const label = confirms.length > 0 ? 'Approve anyway' : 'Approve';
      if (view.needsReason) return link(`${label}, with a reason`, 'good', [...confirms, 'Override: ']);
      return link(label, 'good', confirms.length > 0 ? confirms : ['Approve']);
    },
    reject: () => link('Reject', 'bad', ['Reject: ']),
    confirm: (ids) => link('Let it through', 'good', [`Confirm ${ids.join(', ')}`]),
  };
}
