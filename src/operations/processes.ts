import { createHmac, randomUUID } from 'node:crypto';
import { hostname } from 'node:os';
import { parseRecord, writeRecord } from '../gate/records.ts';
import type { Records } from '../gate/store.ts';

export const PROCESS_RECORDS = 'process:';
export const HEARTBEAT = 60_000;
/** How long a process that was killed still counts as running. */
const LIFETIME = 2.5 * HEARTBEAT;

/** The settings of a process that all on its store must share, or one makes links that another cannot open. */
export interface ProcessProfile {
  key: string;
  name: string;
  /** Tells two secrets apart, and is too short to help in guessing one. Absent with the store's own secret. */
  secret: string | undefined;
  channels: string[];
  /** `HUMAN_GATE_PUBLIC_URL`, or `''` without one. */
  publicUrl?: string;
  /** A hash of the settings that say who may sign on, and where they must. Absent without sign-on. */
  signOn?: string | undefined;
  /** The hash of the policy in force. */
  policy?: string | undefined;
  /** Why the policy on its disk is not in force. */
  policyProblem?: string | undefined;
}

export function profileOf(secret: string | undefined, channels: { name: string }[]): ProcessProfile {
  return {
    key: PROCESS_RECORDS + randomUUID(),
    name: `${hostname()} (pid ${process.pid})`,
    secret: secret && createHmac('sha256', secret).update('profile').digest('hex').slice(0, 8),
    channels: channels.map(({ name }) => name),
  };
}

export const announceProcess = (records: Records, own: ProcessProfile): Promise<boolean> =>
  writeRecord(records, own.key, own, LIFETIME);

export async function otherProcesses(records: Records, own: ProcessProfile): Promise<ProcessProfile[]> {
  const others = (await records.list(PROCESS_RECORDS)).filter(({ key }) => key !== own.key);
  return others.map(({ key, value }) => parseRecord<ProcessProfile>(key, value));
}

/** A message for each running service whose rules are not this process's. */
export function findOtherPolicies(others: ProcessProfile[], own: ProcessProfile): string[] {
  const held = ({ policy }: ProcessProfile): string =>
    policy ? `the policy ${policy.slice(0, 12)}` : 'no policy';
  return others
    .filter((other) => other.policy !== own.policy)
    .map(
      (other) =>
        `human-gate serve on ${other.name} shares this store and holds ${held(other)}, while this process holds ${held(own)}. Give both the same HUMAN_GATE_POLICY.`,
    );
}

/** A message for each running service whose links lead elsewhere. A gate may have several addresses, so it is no failure. */
export function findOtherUrls(others: ProcessProfile[], own: ProcessProfile): string[] {
  const named = ({ publicUrl }: ProcessProfile): string =>
    publicUrl ? `the public URL ${publicUrl}` : 'no public URL';
  return others
    .filter(({ publicUrl = own.publicUrl }) => publicUrl !== own.publicUrl)
    .map(
      (other) =>
        `human-gate serve on ${other.name} shares this store and has ${named(other)}, while this process has ${named(own)}. Either may write a review's link, so give both the same HUMAN_GATE_PUBLIC_URL.`,
    );
}

/** A message for each running service that could not reload its policy. Its files may be on another machine. */
export function findBrokenPolicies(others: ProcessProfile[]): string[] {
  return others.flatMap(({ name, policy = '', policyProblem }) =>
    policyProblem === undefined
      ? []
      : `human-gate serve on ${name} keeps its last good policy, ${policy.slice(0, 12)}. ${policyProblem}`,
  );
}

/** How each running service differs from this process. An agent needs only the channels that it uses itself. */
export function findMismatches(
  others: ProcessProfile[],
  own: ProcessProfile,
  { isAgent = false } = {},
): string[] {
  return others.flatMap((other) => {
    const lacking = own.channels.filter((name) => !other.channels.includes(name));
    const extra = isAgent ? [] : other.channels.filter((name) => !own.channels.includes(name));
    const differences = [
      ...(other.secret === own.secret ? [] : ['has another HUMAN_GATE_SECRET']),
      ...lacking.map((name) => `lacks the channel ${name}`),
      ...extra.map((name) => `also has the channel ${name}`),
    ];
    const problems = [
      differences.length > 0 && `${differences.join(' and ')}, so one makes links that the other cannot open`,
      other.signOn !== own.signOn &&
        'has other HUMAN_GATE_OIDC_ settings, so one lets in someone whom the other keeps out',
    ].filter((problem) => problem !== false);
    return problems.map(
      (problem) =>
        `human-gate serve on ${other.name} shares this store and ${problem}. Give both the same settings.`,
    );
  });
}
