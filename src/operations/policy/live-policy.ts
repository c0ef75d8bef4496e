import { stat } from 'node:fs/promises';
import { resolve } from 'node:path';
import { InvalidConfigError, messageOf } from '../../gate/errors.ts';
import { readPolicyFile, type PolicyFile } from './policy-file.ts';

export interface LivePolicy {
  /** The last version that could be read. */
  readonly file: PolicyFile;
  /** Why the version on disk is not in force. */
  readonly problem: string | undefined;
  /** Called when `file` or `problem` has changed. */
  readonly listeners: Set<() => void>;
  /** Looks at the files once. Calls must not overlap. */
  refresh(): Promise<void>;
}

type Stamps = Map<string, string>;

/** Follows links, so a file that is replaced or linked elsewhere counts as changed, which `fs.watch` can miss. */
const stampOf = (path: string): Promise<string> =>
  stat(path).then(
    ({ ino, size, mtimeMs, ctimeMs }) => [ino, size, mtimeMs, ctimeMs].join(),
    (error: NodeJS.ErrnoException) => String(error.code),
  );

const restamp = async (stamps: Stamps): Promise<Stamps> =>
  new Map(await Promise.all([...stamps.keys()].map(async (path) => [path, await stampOf(path)] as const)));

const areSame = (a: Stamps, b: Stamps): boolean => [...a].every(([path, stamp]) => b.get(path) === stamp);

async function read(path: string): Promise<{ stamps: Stamps; file?: PolicyFile; problem?: string }> {
  const stamps: Stamps = new Map();
  try {
    return {
      stamps,
      file: await readPolicyFile(path, async (one) => void stamps.set(one, await stampOf(one))),
    };
  } catch (error) {
    return { stamps, problem: messageOf(error) };
  }
}

/** @throws {InvalidConfigError} The policy is broken, so there is no good version to keep. */
export async function openLivePolicy(given: string): Promise<LivePolicy> {
  // A program may change its working folder later.
  const path = resolve(given);
  const first = await read(path);
  if (!first.file) throw new InvalidConfigError(`HUMAN_GATE_POLICY cannot be used.\n${first.problem}`);
  let { stamps: lastRead } = first;
  let lastSeen = lastRead;

  const live = {
    file: first.file,
    problem: undefined as string | undefined,
    listeners: new Set<() => void>(),
    async refresh(): Promise<void> {
      const [before, now] = [lastSeen, await restamp(lastRead)];
      lastSeen = now;
      // Half of a file can be a valid policy with fewer rules, so a change must have rested since the last look.
      if (!areSame(now, before)) return;
      // A failed read is tried at every look, since its cause, such as too many open files, may pass by itself.
      if (areSame(now, lastRead) && !live.problem?.includes('cannot be read (')) return;
      const { stamps, file = live.file, problem } = await read(path);
      if (!areSame(stamps, await restamp(stamps)) || !areSame(now, await restamp(now))) return;
      const isNews = file !== live.file || problem !== live.problem;
      lastRead = lastSeen = stamps;
      Object.assign(live, { file, problem });
      if (isNews) for (const listener of live.listeners) listener();
    },
  };
  return live;
}
