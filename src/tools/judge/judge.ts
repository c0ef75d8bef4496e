import type { Json } from '../../gate/content/json.ts';

export interface Question {
  content: Json;
  rubric: string;
  /** What the content is, such as "Reply to a refund request". */
  anchor?: string | undefined;
}

export interface JudgeRequest extends Question {
  /** The question as a prompt, ready for any chat model. */
  messages: { role: 'system' | 'user'; content: string }[];
  /** Aborts when the judge's time is up. */
  signal: AbortSignal;
}

export interface JudgeVerdict {
  pass: boolean;
  reason?: string | undefined;
}

/** Gives a verdict, or a model's reply as text. If it throws or runs out of time, a person is asked. */
export type Judge = (request: JudgeRequest) => Promise<JudgeVerdict | string> | JudgeVerdict | string;

export interface Opinion {
  /** Only with `pass` and `objection` is the reason in a model's words. */
  kind: 'pass' | 'objection' | 'malformed' | 'unavailable';
  reason: string;
}
