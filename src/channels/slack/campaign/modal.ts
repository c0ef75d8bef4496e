import type { KnownBlock, ModalView } from '@slack/types';
import type { StepOutcome } from '../../../gate/campaign/flow.ts';
import type { LeftOut } from '../../../gate/campaign/shown-versions.ts';
import type { Person } from '../../../gate/review/person.ts';
import { clip } from '../../../gate/text/format.ts';
import { oneLine } from '../../../gate/text/reveal.ts';
import { LEFT_OUT, outcomeText } from '../../../present/campaign.ts';
import type { SubmittedView } from '../forms/form.ts';
import { heading, line, richText, span, textBlocks, type Paragraph } from '../rich-text.ts';
import { plain } from '../text.ts';
import { readQueueState, writeQueueState, type QueueState } from './queue-state.ts';

/** What a modal's submit button does. */
export const QUEUE_MODALS = {
  draft: 'queue.draft',
  list: 'queue.drafts',
  fix: 'queue.fix',
  onward: 'queue.onward',
} as const;

/** Of a modal's 100 blocks and 250 kB. The rest is for the modal's own words and buttons. */
const MAX_BLOCKS = 85;
const MAX_BYTES = 180_000;
const MAX_NAMED = 8;
const NOTICE_BLOCK = 'news';
const REMARKS_BLOCK = 'remarks:';

export function hasRoomFor(blocks: KnownBlock[]): boolean {
  return blocks.length <= MAX_BLOCKS && Buffer.byteLength(JSON.stringify(blocks)) <= MAX_BYTES;
}

export const remark = (words: string): Paragraph => line(span(words, 'aside'));
const warningLine = (words: string): Paragraph => heading(`⚠️ ${clip(words, 500)}`);

export function leftOutParagraphs(title: string, leftOut: LeftOut[]): Paragraph[] {
  if (leftOut.length === 0) return [];
  const rest = leftOut.length - MAX_NAMED;
  return [
    line(span(title, 'label')),
    ...leftOut
      .slice(0, MAX_NAMED)
      .map((draft) => line(`• ${oneLine(draft.title, 120)}: `, span(clip(draft.reason, 200), 'aside'))),
    ...(rest > 0 ? [remark(`and ${rest} more`)] : []),
  ];
}

export function outcomeParagraphs(outcome: StepOutcome, person: Person): Paragraph[] {
  const text = outcomeText(outcome, person);
  if (outcome.kind === 'refused' || outcome.kind === 'gone') return [warningLine(text)];
  if (outcome.kind === 'answered') return [remark(`✓ ${text} ${oneLine(outcome.view.title, 60)}`)];
  return [heading(`✓ ${text}`), ...leftOutParagraphs(LEFT_OUT.ofAction, outcome.leftOut)];
}

export interface QueueModal {
  kind: keyof typeof QUEUE_MODALS;
  title: string;
  submit?: string | undefined;
  /** What came of the last press. */
  notice: Paragraph[];
  blocks: KnownBlock[];
}

export function modalOf({ kind, title, submit, notice, blocks }: QueueModal, queue: QueueState): ModalView {
  return {
    type: 'modal',
    callback_id: QUEUE_MODALS[kind],
    private_metadata: writeQueueState({ ...queue, at: Date.now() }),
    title: plain(title, 24),
    ...(submit && { submit: plain(submit, 24) }),
    close: plain('Close'),
    notify_on_close: true,
    blocks: [...richText(notice, NOTICE_BLOCK), ...blocks],
  };
}

/** The same modal, with what was entered in it, under a warning. */
export function withWarning(form: SubmittedView, words: string): ModalView {
  const notice = [warningLine(words)];
  const queue = readQueueState(form.private_metadata) ?? { store: '' };
  const { title, submit } = form as unknown as ModalView;
  const blocks = form.blocks.filter((block) => block.block_id !== NOTICE_BLOCK);
  const view = modalOf({ kind: 'onward', title: title.text, submit: submit?.text, notice, blocks }, queue);
  return { ...view, callback_id: form.callback_id };
}

/** The same modal under remarks, whole. Its next press confirms those that `shown` names. */
export function withRemarks(
  form: SubmittedView,
  lead: string,
  remarks: Paragraph[],
  shown: Pick<QueueState, 'confirms' | 'threadRemarks'>,
): ModalView {
  const said = textBlocks(remarks).map((block, index) => ({ ...block, block_id: REMARKS_BLOCK + index }));
  const rest = form.blocks.filter((block) => !block.block_id?.startsWith(REMARKS_BLOCK));
  const state = writeQueueState({ store: '', ...readQueueState(form.private_metadata), ...shown });
  const view = withWarning({ ...form, private_metadata: state, blocks: [...said, ...rest] }, lead);
  return { ...view, submit: plain('Approve anyway') };
}

/** Restarts the double-press guard, for a modal that is sent later than it was drawn. */
export function withFreshTimestamp(view: ModalView): ModalView {
  const queue = readQueueState(view.private_metadata);
  return queue ? { ...view, private_metadata: writeQueueState({ ...queue, at: Date.now() }) } : view;
}
