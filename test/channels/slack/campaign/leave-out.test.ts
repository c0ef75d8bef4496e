import { expect, test } from 'vitest';
import { readList } from '../../../../src/channels/slack/campaign/leave-out.ts';
import type { SubmittedView } from '../../../../src/channels/slack/forms/form.ts';

test('a list that an earlier release drew is still read', () => {
  const box = (id: string) => ({
    type: 'input',
    block_id: `leave-out:a1b2c3:${id}`,
    element: { type: 'checkboxes', action_id: 'value' },
  });
  const values = { 'leave-out:a1b2c3:kim': { value: { selected_options: [{ value: 'out' }] } } };
  const form = { blocks: [{ type: 'divider' }, box('sam'), box('kim')], state: { values } };
  expect(readList(form as unknown as SubmittedView)).toEqual({ kept: ['sam'], out: ['kim'] });
});
