import type { App } from '@slack/bolt';
import type { KnownBlock, ModalView } from '@slack/types';
import { commentsKeptView, errorBlockOf } from '../../channels/slack/forms/edit-form.ts';
import { FORMS, messagesView, noticeView, type SubmittedView } from '../../channels/slack/forms/form.ts';
import { readEditForm, readLateWords } from '../../channels/slack/forms/read-edit-form.ts';
import { REASON } from '../../channels/slack/forms/reason-form.ts';
import { typedTexts } from '../../channels/slack/forms/restore-text.ts';
import { plain } from '../../channels/slack/text.ts';
import type { Workspace } from '../../channels/slack/workspace.ts';
import type { Answer } from '../../gate/channel.ts';
import { sha256 } from '../../gate/content/json.ts';
import type { ReviewView } from '../../gate/review/view.ts';
import { oneLine } from '../../gate/text/reveal.ts';
import { TIMED_OUT, withTimeout } from '../../gate/time/timeout.ts';
import type { SubmissionBody } from '../../present/read-answer.ts';
import { afterForm } from './campaign/forms.ts';
import { ACK_WITHIN, identifyClick, reportError } from './interaction.ts';
import { placeholder, replaceModal } from './modals.ts';
import { explainAnswer } from './questions.ts';
import { handleFormButtons, redrawForm } from './redraw-form.ts';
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
  handleFormButtons(app, workspace);
}

function refuse(form: SubmittedView, words: string): Response {
  return { response_action: 'errors', errors: { [errorBlockOf(form)]: oneLine(words, 300) } };
}

async function respondTo(workspace: Workspace, form: SubmittedView, user: string): Promise<Response> {
  const { desk } = workspace;
  const click = await identifyClick(workspace, form.private_metadata, user);
  if (click.refusal !== undefined) return refuse(form, click.refusal);
  const { version, person } = click;
  // Sending the same form again counts once, but what was changed in it since is a new act.
  const submit = (act: SubmissionBody): Promise<Answer> => {
    const id = `slack:form:${form.id}:${sha256(JSON.stringify([version.seen, act])).slice(0, 16)}`;
    return desk.submit(version, { ...act, id, person, seen: version.seen });
  };

  if (form.callback_id !== FORMS.edit) {
    const reason = typedTexts(form).get(REASON);
    const body: SubmissionBody =
      form.callback_id === FORMS.reject
        ? { verdict: 'reject', reason }
        : { verdict: 'approve', reason, confirms: [] };
    const answer = await submit(body);
    if (answer.refusal?.code !== 'remark-unconfirmed') return afterSubmit(form, answer);
    const view = messagesView('Read this first', await explainAnswer(workspace, version, body, answer));
    return { response_action: 'update', view };
  }

  const checked = await desk.check(version, person);
  if (!checked.accepted) {
    // Someone else ended the round or the review first. What this person has against the draft is still kept.
    const words = checked.view && readLateWords(checked.view, form);
    const late = words ? await submit(words) : checked;
    return late.accepted
      ? { response_action: 'update', view: commentsKeptView(late.view, form) }
      : refuse(form, late.refusal.message);
  }

  async function answerOn(view: ReviewView, mayRetry: boolean): Promise<Response> {
    const again = async (question?: KnownBlock[]): Promise<Response> => ({
      response_action: 'update',
      view: await redrawForm(workspace, view, { version, person }, { form, ...(question && { question }) }),
    });
    if (view.seen.hash !== version.seen.hash) return again();
    const reading = readEditForm(view, person, form);
    if ('errors' in reading) return { response_action: 'errors', errors: reading.errors };
    if ('question' in reading) return again(reading.question);
    const answer = await submit(reading.submission);
    // An edit or a remark turned up during the submission, and the form now has to show it.
    const overtaken = answer.refusal?.code === 'stale' || answer.refusal?.code === 'remark-unconfirmed';
    return overtaken && answer.view && mayRetry ? answerOn(answer.view, false) : afterSubmit(form, answer);
  }
  return answerOn(checked.view, true);
}

function afterSubmit(form: SubmittedView, { refusal, pending }: Answer): Response {
  if (refusal) {
    const advice = refusal.code === 'stale' ? ' Close this form to see it on the card.' : '';
    return refuse(form, refusal.message + advice);
  }
  // A queue beneath the form says so itself.
  if (!pending || form.previous_view_id) return undefined;
  return { response_action: 'update', view: noticeView('Approval pending', pending) };
}

/** Puts the result in place of "Saving", or tells the person another way if they have closed that. */
async function reportLate(
  workspace: Workspace,
  { form, id, user }: { form: SubmittedView; id: string; user: string },
  response: Response,
): Promise<void> {
  if (response?.response_action === 'update') {
    await replaceModal(workspace, { view_id: form.id }, response.view);
    // Without a submit button it is no form to go back to, but the result itself.
    if (!response.view.submit) {
      const result = { ...response.view, clear_on_close: !form.previous_view_id };
      await replaceModal(workspace, { external_id: id }, result);
      return;
    }
  }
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
