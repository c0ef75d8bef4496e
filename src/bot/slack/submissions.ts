import type { App, BlockAction } from '@slack/bolt';
import type { ModalView } from '@slack/types';
import { COMMENT_ACTIONS, readComments } from '../../channels/slack/forms/comment-inputs.ts';
import {
  commentsKeptView,
  editForm,
  errorBlockOf,
  readEditForm,
  type Redrawing,
} from '../../channels/slack/forms/edit-form.ts';
import { fitsEditForm } from '../../channels/slack/forms/field-inputs.ts';
import { FORMS, noticeView, type SubmittedView } from '../../channels/slack/forms/form.ts';
import { REASON } from '../../channels/slack/forms/reason-form.ts';
import { typedTexts } from '../../channels/slack/forms/restore-text.ts';
import { plain } from '../../channels/slack/text.ts';
import { writeVersionRef, type VersionRef } from '../../channels/slack/version-ref.ts';
import type { Workspace } from '../../channels/slack/workspace.ts';
import { sha256 } from '../../gate/content/json.ts';
import type { Person } from '../../gate/review/person.ts';
import type { ReviewView } from '../../gate/review/view.ts';
import { oneLine } from '../../gate/text/reveal.ts';
import { TIMED_OUT, withTimeout } from '../../gate/time/timeout.ts';
import { filledComments, type SubmissionBody } from '../../present/read-answer.ts';
import { afterForm } from './campaign/forms.ts';
import { ACK_WITHIN, identifyClick, reportError } from './interaction.ts';
import { placeholder, replaceModal } from './modals.ts';
import { replyPrivately, textMessage } from './reply-privately.ts';

/** An empty answer closes the form. The others leave it open, with all that was typed. */
type Response =
  | { response_action: 'errors'; errors: Record<string, string> }
  | { response_action: 'update'; view: ModalView }
  | undefined;

export function handleSubmissions(app: App, workspace: Workspace): void {
  for (const callbackId of Object.values(FORMS)) {
    app.view(callbackId, async ({ ack, body, view }) => {
      const form = view as SubmittedView;
      const responding = respondTo(workspace, form, body.user.id)
        .then((answer) => answer ?? afterForm(workspace, form, body.user.id))
        .catch((error: unknown) => refuse(form, reportError(workspace, error)));
      const response = await withTimeout(ACK_WITHIN, responding);
      if (response !== TIMED_OUT) return ack(response);

      // The form stays beneath, so a refusal that comes later loses nothing.
      const advice = 'If this takes too long, go back and send the form again. It counts once.';
      const saving = { ...placeholder('Saving', 'Saving your answer…', advice), close: plain('Back') };
      await ack({ response_action: 'push', view: saving }).catch(() => {});
      await reportLate(workspace, { form, id: saving.external_id, user: body.user.id }, await responding);
    });
  }

  app.action<BlockAction>(COMMENT_ACTIONS.add, async ({ ack, body }) => {
    await ack();
    const form = body.view as SubmittedView;
    const click = await identifyClick(workspace, form.private_metadata, body.user.id);
    if (click.refusal !== undefined) return;
    const current = await workspace.desk.view(click.version);
    const response = current && redraw(current, click, { form, addComment: true });
    if (response?.response_action === 'update')
      await replaceModal(workspace, { view_id: form.id, hash: form.hash }, response.view);
  });
  // Their choices are read when the form is submitted.
  for (const menu of [COMMENT_ACTIONS.severity, COMMENT_ACTIONS.anchor]) app.action(menu, ({ ack }) => ack());
}

function refuse(form: SubmittedView, words: string): Response {
  return { response_action: 'errors', errors: { [errorBlockOf(form)]: oneLine(words, 300) } };
}

function redraw(
  view: ReviewView,
  { version, person }: { version: VersionRef; person: Person },
  again: Redrawing,
): Response {
  const tooLong = 'The text has changed and no longer fits here. Copy what you typed, then press Edit again.';
  if (!fitsEditForm(view)) return refuse(again.form, tooLong);
  const form = editForm(view, person, writeVersionRef(version.store, view), again);
  return { response_action: 'update', view: form };
}

async function respondTo(workspace: Workspace, form: SubmittedView, user: string): Promise<Response> {
  const { desk } = workspace;
  const click = await identifyClick(workspace, form.private_metadata, user);
  if (click.refusal !== undefined) return refuse(form, click.refusal);
  const { version, person } = click;
  // Sending the same form again counts once, but what was changed in it since is a new act.
  const submit = (act: SubmissionBody): ReturnType<typeof desk.submit> => {
    const id = `slack:form:${form.id}:${sha256(JSON.stringify([version.seen, act])).slice(0, 16)}`;
    return desk.submit(version, { ...act, id, person, seen: version.seen });
  };

  if (form.callback_id !== FORMS.edit) {
    const verdict = form.callback_id === FORMS.reject ? 'reject' : 'approve';
    const { refusal } = await submit({ verdict, reason: typedTexts(form).get(REASON) });
    const advice = refusal?.code === 'stale' ? ' Close this form to see it on the card.' : '';
    return refusal && refuse(form, refusal.message + advice);
  }

  const checked = await desk.check(version, person);
  if (checked.view?.status === 'changes-requested') {
    // Someone else ended the round first. These comments still join it, until the next draft is sent.
    const comments = filledComments(readComments(checked.view, form, typedTexts(form)));
    if (comments.length > 0 && (await submit({ comments })).accepted) {
      return { response_action: 'update', view: commentsKeptView(checked.view, form) };
    }
  }
  if (!checked.accepted) return refuse(form, checked.refusal.message);
  if (checked.view.seen.hash !== version.seen.hash) return redraw(checked.view, click, { form });
  const reading = readEditForm(checked.view, person, form);
  if ('errors' in reading) return { response_action: 'errors', errors: reading.errors };
  if ('question' in reading) return redraw(checked.view, click, { form, question: reading.question });

  const { refusal, view } = await submit(reading.submission);
  if (refusal?.code === 'stale' && view) return redraw(view, click, { form });
  return refusal && refuse(form, refusal.message);
}

/** Puts the result in place of "Saving", or tells the person another way if they have closed that. */
async function reportLate(
  workspace: Workspace,
  { form, id, user }: { form: SubmittedView; id: string; user: string },
  response: Response,
): Promise<void> {
  if (response?.response_action === 'update')
    await replaceModal(workspace, { view_id: form.id }, response.view);
  const why =
    response?.response_action === 'errors'
      ? `${Object.values(response.errors).join(' ')} What you typed is still in the form.`
      : 'The form needs another look.';
  // Nothing but the person can take a view away, so they go back through this form to a queue beneath it.
  const overQueue = Boolean(form.previous_view_id);
  const view = response
    ? noticeView('Not yet saved', why, { close: plain('Back') })
    : noticeView(
        'Saved',
        '✅ Your answer is saved.',
        overQueue ? { close: plain('Back') } : { clear_on_close: true },
      );
  if (overQueue && !response) await replaceModal(workspace, { view_id: form.id }, view);
  if (!(await replaceModal(workspace, { external_id: id }, view)) && response)
    await replyPrivately(workspace, { user }, textMessage(`Your answer to a review was not saved. ${why}`));
}
