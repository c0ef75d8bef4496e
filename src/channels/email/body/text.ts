import type { Run } from '../../../gate/content/feedback/changes.ts';
import { revealHidden } from '../../../gate/text/reveal.ts';
import { sidesOf, type Block, type MailBody } from './blocks.ts';

/** Sets others' words off from ours. No line of a draft can then pass for our own, or for a reply's "Approve". */
const fenced = (text: string): string =>
  text
    .split(/\r?\n/)
    .map((line) => `| ${line}`.trimEnd())
    .join('\n');

const runText = ({ kind, text }: Run): string =>
  ({ same: text, removed: `[-${text}-]`, added: `[+${text}+]` })[kind];

function blockText(block: Block): string {
  switch (block.kind) {
    case 'heading':
      return `== ${block.text} ==`;
    case 'button':
      return `${block.label}:\n${block.url}`;
    case 'notice':
      return `* ${block.label}\n${fenced(block.text)}`;
    case 'fields':
      return block.fields.map(({ label, value }) => `${label && `${label}:\n`}${fenced(value)}`).join('\n\n');
    case 'change':
      return blockText({ kind: 'fields', fields: sidesOf(block.label, block.runs, runText) });
    default:
      return block.text;
  }
}

export function bodyText(body: MailBody): string {
  return `${revealHidden(body.map(blockText).join('\n\n'))}\n`;
}
