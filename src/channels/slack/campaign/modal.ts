import type { KnownBlock, ModalView } from '@slack/types';
import type { LeftOut } from '../../../gate/campaign/shown-versions.ts';
import { clip, counted } from '../../../gate/text/format.ts';
import { oneLine } from '../../../gate/text/reveal.ts';
import type { SubmittedView } from '../forms/form.ts';
import { line, richText, span, take, type Paragraph } from '../rich-text.ts';
import { plain } from '../text.ts';
import { readQueueState, writeQueueState, type QueueState } from './queue-state.ts';

/** What a screen's submit button does. */
export const QUEUE_MODALS = {
  draft: 'queue.draft',
  list: 'queue.drafts',
  fix: 'queue.fix',
  onward: 'queue.onward',
} as const;

const BLOCK_BUDGET = 3000;
/** Of a modal's 100 blocks and 250 kB. The rest is for the screen's own words and buttons. */
const MOST_BLOCKS = 85;
const MOST_BYTES = 180_000;
const MOST_NAMED = 8;
const NEWS = 'news';

/** The passages whole, however long. */
export function textBlocks(paragraphs: Paragraph[]): KnownBlock[] {
  const blocks: KnownBlock[] = [];
  for (let rest = paragraphs; rest.length > 0;) {
    const [head, tail] = take(rest, BLOCK_BUDGET);
    blocks.push(...richText(head));
    rest = tail;
  }
  return blocks;
}

export function hasRoomFor(blocks: KnownBlock[]): boolean {
  return blocks.length <= MOST_BLOCKS && Buffer.byteLength(JSON.stringify(blocks)) <= MOST_BYTES;
}

export function draftsIn(count: number): string {
  return counted(count, 'draft');
}

export function leftOutPassages(title: string, leftOut: LeftOut[]): Paragraph[] {
  if (leftOut.length === 0) return [];
  const rest = leftOut.length - MOST_NAMED;
  return [
    line(span(title, 'label')),
    ...leftOut
      .slice(0, MOST_NAMED)
      .map((draft) => line(`• ${oneLine(draft.title, 80)}: `, span(clip(draft.reason, 200), 'aside'))),
    ...(rest > 0 ? [line(span(`and ${rest} more`, 'aside'))] : []),
  ];
}

export interface QueueModal {
  kind: keyof typeof QUEUE_MODALS;
  title: string;
  submit?: string | undefined;
  /** What came of the last press. */
  notice: Paragraph[];
  blocks: KnownBlock[];
}

export function modalOf(
  { kind, title, submit, notice: news, blocks }: QueueModal,
  queue: QueueState,
): ModalView {
  return {
    type: 'modal',
    callback_id: QUEUE_MODALS[kind],
    private_metadata: writeQueueState({ ...queue, at: Date.now() }),
    title: plain(title, 24),
    ...(submit && { submit: plain(submit, 24) }),
    close: plain('Close'),
    notify_on_close: true,
    blocks: [...richText(news, NEWS), ...blocks],
  };
}

/** The screen as it stands, with what was entered in it, under other news. */
export function withNotice(form: SubmittedView, queue: QueueState, notice: Paragraph[]): ModalView {
  const { title, submit } = form as unknown as ModalView;
  const blocks = form.blocks.filter((block) => block.block_id !== NEWS);
  const view = modalOf({ kind: 'onward', title: title.text, submit: submit?.text, notice, blocks }, queue);
  return { ...view, callback_id: form.callback_id };
}

/** A screen that had to wait counts as drawn when it leaves. */
export function withFreshTimestamp(view: ModalView): ModalView {
  const queue = readQueueState(view.private_metadata);
  return queue ? { ...view, private_metadata: writeQueueState({ ...queue, at: Date.now() }) } : view;
}
