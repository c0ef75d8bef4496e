/** Becomes Slack's `{ ok: false, error }` answer. */
export class Refusal extends Error {
  override readonly name = 'Refusal';
  readonly code: string;
  readonly details: string[];
  readonly fields: Record<string, unknown>;

  constructor(code: string, details: string[] = [], fields: Record<string, unknown> = {}) {
    super([code, ...details].join(' '));
    this.code = code;
    this.details = details;
    this.fields = fields;
  }
}

export function refuse(code: string, ...details: string[]): never {
  throw new Refusal(code, details);
}
