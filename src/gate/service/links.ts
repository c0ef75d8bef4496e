import { timingSafeEqual } from 'node:crypto';
import type { Person } from '../review/person.ts';
import type { DeliveryRef, ReviewView } from '../review/view.ts';

export type Sign = (purpose: string, text: string) => Promise<string>;

interface Grant extends DeliveryRef {
  version: string;
  person: Person | undefined;
}

const SIGNATURE_LENGTH = 40;

export function versionOf({ seen }: ReviewView): string {
  return `${seen.stage}x${seen.hash.slice(0, 16)}`;
}

/** Unpadded, and ending in a letter or digit, so that mail clients keep it whole. */
export async function makeToken(sign: Sign, view: ReviewView, person: Person | undefined): Promise<string> {
  const who = person ? [Buffer.from(JSON.stringify(person)).toString('base64url')] : [];
  const body = [view.id, view.delivery, versionOf(view), ...who].join('.');
  return `${body}.${(await sign('link', body)).slice(0, SIGNATURE_LENGTH)}`;
}

export async function readToken(sign: Sign, token: string): Promise<Grant | undefined> {
  const match = /^(([0-9a-z]{1,40})\.(\d{1,4})\.(\w{1,30})(?:\.([\w-]{1,2000}))?)\.([0-9a-f]{40})$/.exec(
    token,
  );
  if (!match) return undefined;
  const [, body = '', id = '', delivery, version = '', who, signature = ''] = match;
  const expected = (await sign('link', body)).slice(0, SIGNATURE_LENGTH);
  if (!timingSafeEqual(Buffer.from(signature), Buffer.from(expected))) return undefined;
  const person =
    who === undefined ? undefined : (JSON.parse(Buffer.from(who, 'base64url').toString()) as Person);
  return { id, delivery: Number(delivery), version, person };
}
