import { messageOf } from '../../gate/errors.ts';
import type { Check } from '../../gate/store.ts';
import { counted } from '../../gate/text/format.ts';
import type { PolicyFile } from '../../operations/policy/policy-file.ts';
import { describeRemovals } from '../../operations/policy/removals.ts';
import type { CreateFeature } from '../feature.ts';

const LOOK_EVERY = 1000;

/** Keeps the policy in step with its files. It starts at once, since a review that asks nobody starts nothing else. */
export const policy: CreateFeature = (context) => {
  const { livePolicy: live, core, coreSettings, log, serving } = context;
  if (!live) return undefined;

  const summary = (): string => {
    const { rules, hash } = live.file.policy;
    return `${counted(rules.length, 'rule')} from ${coreSettings.HUMAN_GATE_POLICY} (${hash.slice(0, 12)})`;
  };

  let before = live.file.policy;
  /** Half of a file can be valid, so a reload that loses rules or entries stands out. */
  function logReload({ policy: now, warnings }: PolicyFile): void {
    const removed = describeRemovals(before, now);
    before = now;
    const level = removed.length + warnings.length > 0 ? 'warn' : 'info';
    log[level]({ hash: now.hash, removed, warnings }, 'policy reloaded');
  }

  live.listeners.add(() => {
    const { problem: cause, file } = live;
    const { hash } = file.policy;
    if (cause === undefined) logReload(file);
    else if (serving) log.error({ hash, cause }, 'policy is broken; the last good one stays in force');
    else
      process.emitWarning(
        `The policy is broken, and the last good one stays in force.\n${cause}`,
        'HumanGateWarning',
      );
  });

  const look = async (): Promise<void> => {
    await live
      .refresh()
      .catch((error: unknown) => log.warn({ cause: messageOf(error) }, 'policy reload failed'));
    timer?.refresh();
  };
  let looking = Promise.resolve();
  let timer: NodeJS.Timeout | undefined = setTimeout(() => void (looking = look()), LOOK_EVERY).unref();

  return {
    banner: () => [`Policy: ${summary()}`, ...live.file.warnings.map((warning) => `  Warning: ${warning}`)],

    async stop() {
      clearTimeout(timer);
      timer = undefined;
      await looking;
    },

    async check() {
      const [{ checkReach }, { runExamples }] = await Promise.all([
        import('../../operations/policy/check-reach.ts'),
        import('../../operations/policy/try-draft.ts'),
      ]);
      const failures = runExamples(live.file, core.policy.internalDomains).flatMap(
        ({ place, failures: found }) => found.map((failure) => `${place}: ${failure}`),
      );
      const warn = (detail: string): Check => ({ name: 'policy', status: 'warn', detail });
      return [
        { name: 'policy', status: 'ok', detail: `${summary()}.` },
        ...[...live.file.warnings, ...failures].map(warn),
        ...(await checkReach(core, live.file.policy)),
      ];
    },
  };
};
