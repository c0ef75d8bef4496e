import { messageOf } from '../gate/errors.ts';
import type { Content, Duration, Gate, Result } from '../gate/gate.ts';
import type { Check } from '../gate/store.ts';

const CHANGE_ME = 'Change the word red to blue.';

/** Each line is something that a chat or mail service is known to rewrite. */
const LEAVE_ALONE = [
  'Leave this field alone.',
  'Signs: a & b < c > d &amp; "quotes" *stars* _lines_ `ticks`',
  'Emoji: 🎉 👍🏽 :tada:',
  'Links: https://example.com/?a=1&b=2 sam@example.com',
  '  Indented, with two spaces after.  ',
  '',
  'Accents: é e\u0301 ß 日本語',
].join('\n');

interface Step {
  name: string;
  instruction: string;
  content: Content;
  /** What went wrong, and how to fix it. */
  problemWith(result: Result<Content>): string | undefined;
  success: string;
  timeoutAdvice: string;
}

const CLICK: Step = {
  name: 'click',
  instruction: 'Press Approve, and change nothing.',
  content: 'This is a test of human-gate. Press Approve, and change nothing.',
  problemWith: ({ approved, outcome, feedback }) =>
    approved && !feedback
      ? undefined
      : `It came back ${outcome}${feedback ? ' with edits' : ''}. Run it again and only approve.`,
  success: 'The approval arrived',
  timeoutAdvice:
    "If you did press it, check the Slack app's interactivity settings, or HUMAN_GATE_PUBLIC_URL for a link.",
};

const EDIT: Step = {
  name: 'edit',
  instruction: 'Edit the draft: change red to blue in the subject, leave the body alone, and approve.',
  content: { subject: CHANGE_ME, body: LEAVE_ALONE },
  problemWith({ feedback }) {
    const stray = feedback?.edits.filter(({ path }) => path !== '/subject') ?? [];
    const changes = stray.map(({ was, now }) => `${JSON.stringify(was)} became ${JSON.stringify(now)}`);
    if (stray.length > 0)
      return `Untouched text came back changed: ${changes.join('; ')}. If you did not type that, this channel rewrites text: edit on the review page, and report it.`;
    return feedback ? undefined : 'No edit arrived. Run it again and change the subject.';
  },
  success: 'The edit arrived, and the untouched text came back byte for byte',
  timeoutAdvice: 'If the form did not open or could not be saved, the log of human-gate serve says why.',
};

const REPLY: Step = {
  name: 'reply',
  instruction: 'Press nothing. Reply, in the thread or to the mail, with: reject: only a test',
  content: 'This is a test of human-gate. Press nothing, and reply with: reject: only a test',
  problemWith: ({ outcome }) =>
    outcome === 'rejected' ? undefined : `It came back ${outcome}. Run it again and reply with those words.`,
  success: 'The reply arrived',
  timeoutAdvice: "If you did reply, check the Slack app's message events, or MAIL_REPLY_TO and IMAP_URL.",
};

interface TestReviewOptions {
  channel: string;
  /** For each step. */
  timeout: Duration;
  signal?: AbortSignal;
  say: (instruction: string) => void;
}

/** Puts real reviews before a person, one for each way of answering. It stops at the first that gets no answer. */
export async function* sendTestReviews(
  gate: Gate,
  { channel, timeout, signal, say }: TestReviewOptions,
): AsyncGenerator<Check> {
  const steps = channel.trim().toLowerCase() === 'inbox' ? [CLICK, EDIT] : [CLICK, EDIT, REPLY];
  for (const [index, step] of steps.entries()) {
    const { name, instruction, content } = step;
    const title = `Test ${index + 1} of ${steps.length}. ${instruction}`;
    let id = '';
    try {
      id = (await gate.open(content, 'all', channel, { title, timeout, fallback: [] })).id ?? '';
      say(`In ${channel}: ${title}`);
      const result = await gate.wait<Content>(id, { signal });
      const problem = step.problemWith(result);
      const by = result.reviewers.map((reviewer) => reviewer.name).join(', ');
      yield { name, status: problem ? 'fail' : 'ok', detail: problem ?? `${step.success} (${by}).` };
    } catch (error) {
      if (signal?.aborted && id) await gate.withdraw(id);
      const timedOut = (error as { code?: unknown }).code === 'reviewer-timeout';
      const detail = timedOut ? `No answer arrived in time. ${step.timeoutAdvice}` : messageOf(error);
      yield { name, status: 'fail', detail: signal?.aborted ? 'Stopped. The test was withdrawn.' : detail };
      return;
    }
  }
}
