import type { Finding } from '../../gate/finding.ts';
import type { Opinion } from './judge.ts';

/** Why a person is being asked. Never a `block`: a model's word does not bind the reviewer. */
export function findingOf({ kind, reason }: Opinion): Finding {
  const inModelsWords = kind === 'pass' || kind === 'objection';
  return {
    code: `judge.${kind}`,
    severity: 'warn',
    detail: reason,
    ...(inModelsWords && { source: 'model' }),
  };
}
