/** Becomes Slack's `{ ok: false, error }` answer. */
export class Refusal extends Error {
  override readonly name = 'Refusal';
  readonly code: string;
  /** The rest of the answer. */
  readonly fields: Record<string, unknown>;

  constructor(code: string, details: string[] = [], fields: Record<string, unknown> = {}) {
    super([code, ...details].join(' '));
    this.code = code;
    this.fields = details.length > 0 ? { ...fields, response_metadata: { messages: details } } : fields;
  }
}

export function refuse(code: string, ...details: string[]): never {
  throw new Refusal(code, details);
}
