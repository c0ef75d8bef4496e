import type { InputBlock, KnownBlock } from '@slack/types';
import { draftName } from '../../../gate/campaign/peer-findings.ts';
import type { ReviewView } from '../../../gate/review/view.ts';
import type { SubmittedView } from '../forms/form.ts';
import { option, plain } from '../text.ts';
import { QUEUE_ACTIONS } from './queue-state.ts';

/** Slack's limit for one menu. */
export const MAX_OPTIONS = 100;
const BOX = 'leave-out:';
const MENU = 'leave-out-rows:';

/** Each choice is sent at once, so that it is stored even if the list is then closed. */
function input(id: string, label: string, element: InputBlock['element']): KnownBlock {
  return { type: 'input', block_id: id, label: plain(label), optional: true, dispatch_action: true, element };
}

export function leaveOutBox({ id }: ReviewView, number: number, fresh: string): KnownBlock {
  const options = [option('Leave this one out', 'out')];
  return input(`${BOX}${fresh}:${id}`, `Draft ${number}`, {
    type: 'checkboxes',
    action_id: QUEUE_ACTIONS.leaveOut,
    options,
  });
}

/** For the rows of a table, whose numbers start at `first`. */
export function leaveOutMenu(views: ReviewView[], first: number, fresh: string): KnownBlock {
  return input(
    `${MENU}${fresh}:${first}`,
    `Leave out any of drafts ${first} to ${first + views.length - 1}`,
    {
      type: 'multi_static_select',
      action_id: QUEUE_ACTIONS.leaveOut,
      placeholder: plain('None'),
      options: views.map((view, at) => option(`${first + at}. ${draftName(view)}`, view.id)),
    },
  );
}

/** The ids of the drafts on a list, or in one of its inputs, by whether the person left them out. */
export function readList({ blocks, state }: SubmittedView, only?: string): { kept: string[]; out: string[] } {
  const drafts = blocks.flatMap((block) => {
    const { block_id: id = '' } = block;
    if (block.type !== 'input' || (only !== undefined && id !== only)) return [];
    // The box of a list from an earlier release has another action id.
    const chosen =
      Object.values(state.values[id] ?? {})[0]?.selected_options?.map(({ value }) => value) ?? [];
    if (id.startsWith(BOX)) return { id: id.split(':').slice(2).join(':'), isOut: chosen.length > 0 };
    const options = block.element.type === 'multi_static_select' ? (block.element.options ?? []) : [];
    return options.map(({ value = '' }) => ({ id: value, isOut: chosen.includes(value) }));
  });
  const ids = (out: boolean): string[] => drafts.flatMap(({ id, isOut }) => (isOut === out ? id : []));
  return { kept: ids(false), out: ids(true) };
}
