import type { Desk } from '../channel.ts';
import { hashJson } from '../content/json.ts';
import { readRecord, writeRecord } from '../records.ts';
import { personKey, type Person } from '../review/person.ts';

const KEPT_FOR = 60_000;

/** Whether a press came too soon after its screen was drawn to be meant for that screen. Another process's clock may be ahead. */
export const isDoublePress = (desk: Desk, drawnAt: number, pressedAt = Date.now()): boolean =>
  Math.abs(pressedAt - drawnAt) < desk.doublePress;

const keyOf = (person: Person, screen: string): string =>
  `drawn:${hashJson([personKey(person), screen]).slice(0, 32)}`;

/** For a channel whose forms cannot be trusted with the time. `screen` is a draft's id or an offer's token. */
export async function recordDrawn(desk: Desk, person: Person, screen: string): Promise<void> {
  await writeRecord(desk.records, keyOf(person, screen), Date.now(), desk.doublePress + KEPT_FOR);
}

export async function wasJustDrawn(desk: Desk, person: Person, screen: string): Promise<boolean> {
  const pressedAt = Date.now();
  const drawnAt = await readRecord<number>(desk.records, keyOf(person, screen));
  return drawnAt !== undefined && isDoublePress(desk, drawnAt, pressedAt);
}
