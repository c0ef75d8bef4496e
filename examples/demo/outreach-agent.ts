import { apply, GateError, type Gate, type ReviewOptions } from 'human-gate';

export interface Draft {
  to: string;
  subject: string;
  body: string;
}

export interface Errand {
  draft: Draft;
  channel: string;
  options: ReviewOptions;
}

/** What an outreach agent does with each draft. Printing stands in for sending. Resolves to how it went. */
export async function reachOut(gate: Gate, { draft, channel, options }: Errand): Promise<string> {
  try {
    const { approved, feedback, outcome, reason, comments, reviewers, reviewId } = await gate.humanGate(
      draft,
      'external',
      channel,
      {
        requestedBy: 'Outreach agent',
        locked: ['/to'],
        ...options,
      },
    );
    const by = reviewers.map(({ name, channel: where }) => `${name} (${where})`).join(', ');
    const edits = (feedback?.edits ?? []).map(
      ({ path, was, now }) => `${path}: ${JSON.stringify(was)} → ${JSON.stringify(now)}`,
    );
    const notes = [
      ...edits,
      ...(reason ? [reason] : []),
      ...comments.map(({ severity, text }) => `${severity}: ${text}`),
    ];
    if (!approved) return [`${outcome} by ${by}. Not sent.`, ...notes].join('\n');

    const mail = apply(draft, feedback);
    await gate.claim(reviewId as string, mail);
    // A real agent sends here, and reports `failed` or `not-started` if it cannot.
    await gate.report(reviewId as string, { status: 'done' });
    return [
      `approved by ${by}. Sent to ${mail.to}:`,
      ...mail.body.split('\n').map((line) => `│ ${line}`),
      ...notes,
    ].join('\n');
  } catch (error) {
    if (!(error instanceof GateError)) throw error;
    return `${error.code}. Not sent.\n${error.message}`;
  }
}
