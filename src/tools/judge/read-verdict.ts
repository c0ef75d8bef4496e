import { z } from 'zod';
import { parseJson } from '../../gate/content/json.ts';
import type { Opinion } from './judge.ts';

const MAX_REASON_LENGTH = 1500;
const FENCED = /^```(?:json)?([^]*)```$/i;
const STRING = /("(?:[^"\\]|\\.)*")(\s*:)?/g;

const Verdict = z.object({ pass: z.boolean(), reason: z.string().nullish() });

/** Accepts only a reply that is exactly one verdict. Searching prose would also find one that a refusal quotes. */
export function readVerdict(reply: unknown): Opinion {
  const verdict = Verdict.safeParse(typeof reply === 'string' ? parseReply(reply.trim()) : reply).data;
  if (!verdict) return { kind: 'malformed', reason: "The model's reply was not one well-formed verdict." };
  const reason = verdict.reason?.trim() || 'The model gave no reason.';
  const shortened = reason.length > MAX_REASON_LENGTH ? `${reason.slice(0, MAX_REASON_LENGTH)}…` : reason;
  return { kind: verdict.pass ? 'pass' : 'objection', reason: shortened.toWellFormed() };
}

function parseReply(reply: string): unknown {
  const json = FENCED.exec(reply)?.[1] ?? reply;
  // JSON.parse would let the last of two verdicts win.
  const verdicts = [...json.matchAll(STRING)].filter(
    ([, text, colon]) => colon && parseJson(text) === 'pass',
  );
  return verdicts.length === 1 ? parseJson(json) : undefined;
}
