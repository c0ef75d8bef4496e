import type { KnownBlock, ModalView } from '@slack/types';
import type { LeftOut } from '../../../gate/campaign/shown-versions.ts';
import { counted } from '../../../gate/text/format.ts';
import type { Returned } from '../forms/form.ts';
import { line, richText, span, take, type Passage } from '../rich-text.ts';
import { clip, oneLine, plain } from '../text.ts';
import { readPass, writePass, type QueuePass } from './queue-state.ts';

/** What a screen's submit button does. */
export const SCREENS = {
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
export function textBlocks(passages: Passage[]): KnownBlock[] {
  const blocks: KnownBlock[] = [];
  for (let rest = passages; rest.length > 0;) {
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

export function leftOutPassages(title: string, leftOut: LeftOut[]): Passage[] {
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

export interface Screen {
  kind: keyof typeof SCREENS;
  title: string;
  submit?: string | undefined;
  /** What came of the last press. */
  news: Passage[];
  blocks: KnownBlock[];
}

export function modalOf({ kind, title, submit, news, blocks }: Screen, pass: QueuePass): ModalView {
  return {
    type: 'modal',
    callback_id: SCREENS[kind],
    private_metadata: writePass({ ...pass, at: Date.now() }),
    title: plain(title, 24),
    ...(submit && { submit: plain(submit, 24) }),
    close: plain('Close'),
    notify_on_close: true,
    blocks: [...richText(news, NEWS), ...blocks],
  };
}

/** The screen as it stands, with what was entered in it, under other news. */
export function sameAgain(form: Returned, pass: QueuePass, news: Passage[]): ModalView {
  const { title, submit } = form as unknown as ModalView;
  const blocks = form.blocks.filter((block) => block.block_id !== NEWS);
  const view = modalOf({ kind: 'onward', title: title.text, submit: submit?.text, news, blocks }, pass);
  return { ...view, callback_id: form.callback_id };
}

/** A screen that had to wait counts as drawn when it leaves. */
export function restamped(view: ModalView): ModalView {
  const pass = readPass(view.private_metadata);
  return pass ? { ...view, private_metadata: writePass({ ...pass, at: Date.now() }) } : view;
}
