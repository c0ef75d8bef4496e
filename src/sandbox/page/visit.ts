import { lookUp, REVIEW_CHANNEL, type User } from '../slack/directory.ts';
import type { Reader } from '../slack/text/read.ts';
import type { Workspace } from '../slack/workspace.ts';

/** Who is looking at what. All of it is in the page's address, so a reload or a shared link keeps it. */
export interface Visit extends Reader {
  workspace: Workspace;
  user: User;
  timeZone: string;
  /** A channel's name or id, or `home`, `messages`, `mail` or `log`. */
  at: string;
  /** The `ts` of the open thread, or the id of the open mail. */
  open: string | undefined;
  /** Which part of the open mail shows. */
  part: string | undefined;
  /** What is being written under the open mail: `reply`, or a `mailto:` URL. */
  compose: string | undefined;
}

export function readVisit(workspace: Workspace, query: Record<string, string | undefined>): Visit {
  const { directory, quirks } = workspace;
  const user = lookUp(directory.users, query.as ?? '') ?? directory.user('ana');
  const { at = REVIEW_CHANNEL, open, part, compose } = query;
  return { workspace, directory, quirks, user, timeZone: user.timeZone, at, open, part, compose };
}

export function hrefTo(
  visit: Visit,
  place: Partial<Record<'at' | 'open' | 'part' | 'compose', string>> = {},
): string {
  return `/?${new URLSearchParams({ as: visit.user.name, at: visit.at, ...place }).toString()}`;
}
