import type { ModalView } from '@slack/types';
import type { ReviewView } from '../../../gate/review/view.ts';
import { oneLine } from '../../../gate/text/reveal.ts';
import { findingPassages } from '../card/topics.ts';
import { heading, richText, take } from '../rich-text.ts';
import { plain } from '../text.ts';
import { FORMS, textBox } from './form.ts';

export const REASON = 'reason';

/** Asks why the draft is rejected. */
export function rejectForm(view: ReviewView, version: string): ModalView {
  return {
    type: 'modal',
    callback_id: FORMS.reject,
    private_metadata: version,
    title: plain('Reject this draft'),
    submit: plain('Reject'),
    close: plain('Cancel'),
    blocks: [
      ...richText([heading(oneLine(view.title, 200))]),
      {
        type: 'input',
        block_id: REASON,
        label: plain('Reason'),
        hint: plain('The agent gets this. To ask for another draft instead, use Edit and request changes.'),
        element: textBox({
          multiline: true,
          focus_on_load: true,
          placeholder: plain('What is wrong with it?'),
        }),
      },
    ],
  };
}

/** Asks why the draft is approved although a check has blocked it. */
export function overrideForm(view: ReviewView, version: string): ModalView {
  const blocks = findingPassages(view.findings.filter(({ severity }) => severity === 'block'));
  return {
    type: 'modal',
    callback_id: FORMS.override,
    private_metadata: version,
    title: plain('Approve over a block'),
    submit: plain('Approve'),
    close: plain('Cancel'),
    blocks: [
      ...richText([heading(oneLine(view.title, 200)), ...take(blocks, 2500)[0]]),
      {
        type: 'input',
        block_id: REASON,
        label: plain('Reason'),
        hint: plain('It is recorded with your name.'),
        element: textBox({
          multiline: true,
          focus_on_load: true,
          placeholder: plain('Why is it right all the same?'),
        }),
      },
    ],
  };
}
