import type { App, BlockButtonAction } from '@slack/bolt';
import { ANSWER_BUTTONS, readAnswerButton } from '../../channels/slack/answer-button.ts';
import { ACTIONS } from '../../channels/slack/card/card.ts';
import { messagesView } from '../../channels/slack/forms/form.ts';
import { messageArguments, type Message } from '../../channels/slack/post-once.ts';
import type { Workspace } from '../../channels/slack/workspace.ts';
import { withTimeout } from '../../gate/time/timeout.ts';
import type { SubmissionBody } from '../../present/read-answer.ts';
import { ACK_WITHIN, identifyClick, reportError, UNREADABLE } from './interaction.ts';
import { replaceModal } from './modals.ts';
import { explainAnswer } from './questions.ts';
import { recipientOf, replyPrivately, textMessage } from './reply-privately.ts';

type Click = BlockButtonAction['actions'][number];

interface Outcome {
  /** What to say where the card does not show it by itself. Set only if the answer was taken. */
  done?: Message;
  messages: Message[];
}

const APPROVAL: SubmissionBody = { verdict: 'approve', confirms: [] };

/** The buttons that answer with one press: a card's Approve, and those of questions and notices. */
export function handleAnswerClicks(app: App, workspace: Workspace): void {
  for (const actionId of [ACTIONS.approve, ...Object.values(ANSWER_BUTTONS).map(({ action }) => action)]) {
    app.action<BlockButtonAction>(actionId, async ({ ack, body, action, respond }) => {
      const submitting = submit(workspace, body.user.id, action).catch((error: unknown): Outcome => ({
        messages: [textMessage(reportError(workspace, error))],
      }));
      // The answer is stored before it is acknowledged, unless that would take too long.
      await withTimeout(ACK_WITHIN, submitting);
      await ack().catch(() => {});
      const { done, messages } = await submitting;

      if (body.view) {
        const view = messagesView('Review', done ? [done] : messages);
        if (await replaceModal(workspace, { view_id: body.view.id }, view)) return;
      }
      // A question that has been answered loses its buttons.
      const replaced =
        done &&
        body.container['is_ephemeral'] === true &&
        (await respond({ ...messageArguments(done), replace_original: true }).catch(() => undefined));
      if (replaced) return;
      for (const message of done && actionId !== ACTIONS.approve ? [done] : messages)
        await replyPrivately(workspace, recipientOf(body), message);
    });
  }
}

async function submit(workspace: Workspace, user: string, action: Click): Promise<Outcome> {
  const { version: written, body } =
    action.action_id === ACTIONS.approve
      ? { version: action.value, body: APPROVAL }
      : await readAnswerButton(workspace, action.value);
  const click = await identifyClick(workspace, written, user);
  if (click.refusal !== undefined || !body) return { messages: [textMessage(click.refusal ?? UNREADABLE)] };

  const { version, person } = click;
  const id = `slack:click:${user}:${action.action_ts}`;
  const answer = await workspace.desk.submit(version, { ...body, id, person, seen: version.seen });
  const messages = await explainAnswer(workspace, version, body, answer);
  // More remarks have come since that button was drawn, so there is still something to press.
  if (!answer.accepted || (messages.length > 0 && !answer.pending)) return { messages };
  return { done: messages[0] ?? textMessage(`Your answer counted. ${answer.view.statusText}`), messages };
}
