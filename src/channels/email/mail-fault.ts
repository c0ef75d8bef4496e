/** A mail or token server failed. The message says how to mend it, and holds no credential. */
export class MailFault extends Error {
  override readonly name = 'MailFault';
  readonly retryable: boolean;

  constructor(advice: string, why: { retryable: boolean; cause?: unknown }) {
    super(advice, { cause: why.cause });
    this.retryable = why.retryable;
  }
}
