import { readVersionRef, type VersionRef } from '../../channels/slack/version-ref.ts';
import type { Workspace } from '../../channels/slack/workspace.ts';
import { messageOf } from '../../gate/errors.ts';
import type { Person } from '../../gate/review/person.ts';

export const UNREADABLE = 'This card is not one that this gate can read, so nothing was changed.';
const OTHER_STORE =
  'This card belongs to another human-gate that uses the same Slack app, and your answer reached the wrong one. ' +
  'Nothing was changed. Try again, and tell whoever runs the gate: each store needs a Slack app of its own.';

type IdentifiedClick = { version: VersionRef; person: Person; refusal?: never } | { refusal: string };

/** The person and the delivery behind a click. The desk checks their permission later. */
export async function identifyClick(
  workspace: Workspace,
  written: string | undefined,
  user: string,
): Promise<IdentifiedClick> {
  const version = readVersionRef(written);
  if (!version) return { refusal: UNREADABLE };
  const refusal = await wrongStore(workspace, version.store);
  return refusal ? { refusal } : { version, person: await workspace.people.actor(user) };
}

/** The refusal for a button that a gate on another store drew. */
export async function wrongStore({ desk, log }: Workspace, store: string): Promise<string | undefined> {
  if (store === (await desk.storeId())) return undefined;
  log.warn({ store }, 'Slack click meant for another store');
  return OTHER_STORE;
}

/** Logs an error, and returns the message to show the person. */
export function reportError({ log }: Workspace, error: unknown): string {
  log.error({ cause: messageOf(error) }, 'Slack answer failed');
  return 'The gate could not take that just now. Please try again in a moment.';
}

/** Slack shows the person an error after 3 s, and the network takes some of that. */
export const ACK_WITHIN = 2000;
