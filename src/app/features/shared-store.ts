import { messageOf } from '../../gate/errors.ts';
import { EMPTIED_AT, restoreSharedValues } from '../../gate/shared-values.ts';
import type { Check } from '../../gate/store.ts';
import { withTimeout } from '../../gate/time/timeout.ts';
import {
  announceProcess,
  findBrokenPolicies,
  findMismatches,
  findOtherPolicies,
  findOtherUrls,
  HEARTBEAT,
  otherProcesses,
  profileOf,
  type ProcessProfile,
} from '../../operations/processes.ts';
import { signOnHash } from '../../web/inbox/sign-on/settings.ts';
import type { CreateFeature } from '../feature.ts';

/** A store that is down must not hold up a shutdown. The process's record then expires. */
const LEAVE_WITHIN = 1000;

/** Keeps the processes on one store in agreement: on the values that they share, and on their settings. */
export const sharedStore: CreateFeature = ({ core, coreSettings, livePolicy, serving, setting }) => {
  const { store, log } = core;
  const { records } = store;
  const own = {
    ...profileOf(coreSettings.HUMAN_GATE_SECRET, core.channels),
    signOn: signOnHash({ setting }),
    publicUrl: coreSettings.HUMAN_GATE_PUBLIC_URL ?? '',
  };
  const withPolicy = (): ProcessProfile => ({
    ...own,
    policy: core.currentPolicy()?.hash,
    policyProblem: livePolicy?.problem,
  });
  let reported: string[] = [];
  let beating = Promise.resolve();
  let timer: NodeJS.Timeout | undefined;
  let unwatch: (() => void) | undefined;

  async function announce(): Promise<void> {
    if (serving) await announceProcess(records, withPolicy());
  }

  async function compare(): Promise<void> {
    await restoreSharedValues(records, log);
    await announce();
    const others = await otherProcesses(records, own);
    const mismatches = [
      ...findMismatches(others, own, { isAgent: !serving }),
      ...findOtherPolicies(others, withPolicy()),
      ...(serving ? findOtherUrls(others, own) : []),
    ];
    for (const cause of mismatches.filter((one) => !reported.includes(one))) {
      if (serving) log.error({ cause }, 'settings differ');
      else process.emitWarning(cause, 'HumanGateWarning');
    }
    reported = mismatches;
  }

  const beat = (step = compare): Promise<void> =>
    (beating = beating
      .then(step)
      .catch((error: unknown) => log.warn({ cause: messageOf(error) }, 'heartbeat failed')));

  return {
    async join() {
      // After a reconnect, the store may have come back empty.
      unwatch = await store.watch((change) => change ?? void beat());
      timer = setInterval(() => void beat(), HEARTBEAT).unref();
      // The others reload a moment later, so comparing waits for the next heartbeat.
      livePolicy?.listeners.add(() => void beat(announce));
      await beat();
    },

    async stop() {
      if (!timer) return;
      clearInterval(timer);
      unwatch?.();
      if (serving)
        await withTimeout(
          LEAVE_WITHIN,
          beating.then(() => records.delete(own.key)),
        );
    },

    async check() {
      const others = await otherProcesses(records, own);
      const checks = findMismatches(others, own).map((mismatch): Check => ({
        name: 'processes',
        status: 'fail',
        detail: `${mismatch} If that process has been killed, this check passes again within 3 minutes.`,
      }));
      for (const detail of findBrokenPolicies(others))
        checks.push({ name: 'processes', status: 'fail', detail });
      // A policy that could not be read here has no hash to compare.
      const isUnread = coreSettings.HUMAN_GATE_POLICY !== undefined && !livePolicy;
      const otherPolicies = isUnread ? [] : findOtherPolicies(others, withPolicy());
      for (const detail of [...otherPolicies, ...findOtherUrls(others, own)])
        checks.push({ name: 'processes', status: 'warn', detail });
      const emptiedAt = await records.get(EMPTIED_AT);
      if (emptiedAt === undefined) return checks;
      const detail = `The store was found empty at ${emptiedAt}, and its earlier reviews are lost. Turn on its persistence, keep its data on a disk that outlives it, and restore a backup with human-gate import. If there is no backup, accept the loss: human-gate remove-damaged --record ${EMPTIED_AT}`;
      return [...checks, { name: 'store history', status: 'fail', detail }];
    },
  };
};
