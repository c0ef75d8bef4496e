import { randomUUID } from 'node:crypto';
import { setTimeout as delay } from 'node:timers/promises';
import type { BlockButtonAction } from '@slack/bolt';
import type { Button, ModalView } from '@slack/types';
import { withFreshTimestamp } from '../../channels/slack/campaign/modal.ts';
import { BAD_MESSAGE, codeOf, didNothing, rateLimitWait } from '../../channels/slack/faults.ts';
import { messagesView, noticeView } from '../../channels/slack/forms/form.ts';
import type { Message } from '../../channels/slack/post-once.ts';
import { button, markup, smallPrint } from '../../channels/slack/text.ts';
import type { Workspace } from '../../channels/slack/workspace.ts';
import { TIMED_OUT, withTimeout } from '../../gate/time/timeout.ts';
import { reportError } from './interaction.ts';
import { recipientOf, replyPrivately, textMessage } from './reply-privately.ts';
import pRetry, { type RetryContext } from 'p-retry';

/** A trigger lasts 3 s. A modal that is not ready by now gets a placeholder first. */
const READY_WITHIN = 1200;
const REFUSED = noticeView(
  'Cannot be shown',
  'Slack refused to show this. Close it and try again. If it happens again, tell whoever runs the gate.',
);

/** With a `hash`, a modal that has changed meanwhile is left alone. */
type Target = { view_id: string; hash?: string } | { external_id: string };

/** Stands in for slow work. The process may die before it is replaced, so it has to tell the person how to go on. */
export function placeholder(
  title: string,
  words: string,
  wayOn: Button | string,
): ModalView & { external_id: string } {
  const view = noticeView(title, words);
  view.blocks.push(
    typeof wayOn === 'string'
      ? smallPrint(markup(wayOn))
      : { type: 'section', text: markup('Taking too long?'), accessory: wayOn },
  );
  return { ...view, external_id: randomUUID() };
}

/** Replaces what a modal shows, retrying rate limits and transient errors. False if the person did not get `view`. */
export async function replaceModal(workspace: Workspace, target: Target, view: ModalView): Promise<boolean> {
  const { web, stopped: signal } = workspace;
  async function shouldRetry({ error, attemptNumber }: RetryContext): Promise<boolean> {
    const wait = rateLimitWait(error);
    if (wait !== undefined) return delay(wait, true, { signal });
    // Slack may not have put up a placeholder yet.
    if (codeOf(error) === 'not_found') return 'external_id' in target && attemptNumber < 4;
    return codeOf(error) !== 'hash_conflict' && !didNothing(error);
  }
  try {
    const update = (): Promise<unknown> => web.views.update({ ...target, view: withFreshTimestamp(view) });
    await pRetry(update, { retries: 7, minTimeout: 250, signal, shouldRetry });
    return true;
  } catch (error) {
    const code = codeOf(error) ?? '';
    if (!signal.aborted && !/^(not_found|hash_conflict)$/.test(code)) reportError(workspace, error);
    if (BAD_MESSAGE.test(code) && view !== REFUSED) await replaceModal(workspace, target, REFUSED);
    return false;
  }
}

export type Prepared = { form: ModalView; answer?: never } | { answer: Message };

/** Answers a click with the modal that is being prepared, or else with a private message. */
export async function openModal(
  workspace: Workspace,
  click: BlockButtonAction,
  work: Promise<Prepared>,
): Promise<void> {
  const failed = (error: unknown): Prepared => ({ answer: textMessage(reportError(workspace, error)) });
  const preparing = work.catch(failed);
  const open = (view: ModalView): ReturnType<Workspace['web']['views']['open']> =>
    workspace.web.views.open({ trigger_id: click.trigger_id, view });

  async function fill(target: Target): Promise<boolean> {
    const prepared = await preparing;
    const view = prepared.answer ? messagesView('Review', [prepared.answer]) : prepared.form;
    return replaceModal(workspace, target, view);
  }

  async function show(): Promise<Prepared> {
    const ready = await withTimeout(READY_WITHIN, preparing);
    if (ready !== TIMED_OUT) {
      if (!ready.answer) await open(ready.form);
      return ready;
    }
    // The button repeats the click, so any process can serve it.
    const [{ action_id: action, value = '' }] = click.actions as [BlockButtonAction['actions'][number]];
    const loading = placeholder('Review', 'Loading the draft…', button('Try again', action, value));
    await open(loading).then(
      ({ view }) => fill({ view_id: view?.id ?? '', hash: view?.hash ?? '' }),
      async (error: unknown) => {
        // The placeholder may be open although Slack's answer was lost.
        if (!(await fill({ external_id: loading.external_id }))) throw error;
      },
    );
    return preparing;
  }

  // A click inside a modal came from a placeholder's button.
  if (click.view?.type === 'modal') {
    await fill({ view_id: click.view.id, hash: click.view.hash });
    return;
  }
  const { answer } = await show().catch(failed);
  if (answer) await replyPrivately(workspace, recipientOf(click), answer);
}
