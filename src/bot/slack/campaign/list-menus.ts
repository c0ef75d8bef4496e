import type { App, BlockAction, StaticSelectAction } from '@slack/bolt';
import type { ModalView } from '@slack/types';
import { readList } from '../../../channels/slack/campaign/leave-out.ts';
import { QUEUE_ACTIONS } from '../../../channels/slack/campaign/queue-state.ts';
import type { SubmittedView } from '../../../channels/slack/forms/form.ts';
import { button } from '../../../channels/slack/text.ts';
import type { Workspace } from '../../../channels/slack/workspace.ts';
import { listStep, openDraft } from '../../../gate/campaign/flow.ts';
import { setAside } from '../../../gate/campaign/set-aside.ts';
import { replaceModal } from '../modals.ts';
import { attempt, type QueueSession } from './session.ts';
import { drawList, drawStep } from './steps.ts';

type Choose = (
  session: QueueSession,
  form: SubmittedView,
  action: StaticSelectAction,
) => Promise<ModalView | void>;

const MENUS: Record<string, Choose> = {
  [QUEUE_ACTIONS.leaveOut]({ desk, scope, state }, form, { block_id: input }) {
    const { kept, out } = readList(form, input);
    return setAside(desk, scope, { aside: out, back: kept, list: state.token });
  },
  async [QUEUE_ACTIONS.putBack](session, form, { selected_option: { value } }) {
    await setAside(session.desk, session.scope, { aside: readList(form).out, back: [value] });
    return drawList(session, listStep);
  },
  async [QUEUE_ACTIONS.open](session, _form, { selected_option: { value } }) {
    const [delivery, id = ''] = value.split(':');
    const modal = await drawStep(session, await openDraft(session, { id, delivery: Number(delivery) }));
    const back = button('Back to the list', QUEUE_ACTIONS.backToList, id);
    return { ...modal, blocks: [...modal.blocks, { type: 'actions', elements: [back] }] };
  },
  [QUEUE_ACTIONS.backToList]: (session) => drawList(session, listStep),
};

/** The choices in a list that act at once. */
export function handleListMenus(app: App, workspace: Workspace): void {
  for (const [actionId, choose] of Object.entries(MENUS)) {
    app.action<BlockAction<StaticSelectAction>>(actionId, async ({ ack, body, action }) => {
      await ack();
      const form = body.view as SubmittedView;
      const view = await attempt(workspace, form, body.user.id, (session) => choose(session, form, action));
      if (view) await replaceModal(workspace, { view_id: form.id, hash: form.hash }, view);
    });
  }
}
