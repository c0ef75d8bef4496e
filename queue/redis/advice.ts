import { messageOf } from '../../src/gate/errors.ts';

export const FULL_ADVICE =
  'Raise maxmemory, or set HUMAN_GATE_RETENTION_AGE and restart human-gate serve to delete old reviews. Retention keeps pending, claimed and keyed reviews, so if it is set, raise maxmemory.';

/** `ACL SETUSER` alone is forgotten when Redis restarts. */
export const aclAdvice = (rules: string): string =>
  `Add it where the user is defined, such as redis.conf, and allow it now: ACL SETUSER <user> ${rules}`;

const ADVICE: [cause: RegExp, advice: string][] = [
  [/\bOOM\b/, `It is full. ${FULL_ADVICE}`],
  [/READONLY/, 'It is a replica. Point REDIS_URL at the primary, or at an address that follows a failover.'],
  [/MISCONF/, 'It cannot write to its disk. Free some space there.'],
  [/NOREPLICAS/, 'It has fewer replicas than min-replicas-to-write. Bring one back.'],
  [
    /NOPERM|user executing the script|ACL failure/,
    'Its user needs these rules: ~{NAMESPACE}:* &{NAMESPACE}:* +@all -@dangerous +info',
  ],
  [/WRONGPASS|NOAUTH/, 'Check the user and the password in REDIS_URL.'],
  [/altnames/, 'Put the host name of its certificate in REDIS_URL.'],
  [/certificate/, "Add caFile=PATH to REDIS_URL, with the certificate of the server's authority."],
  [
    /sentinels are unreachable/,
    "Check the sentinels in REDIS_URL, and that its host is their primary's name. With TLS, also check caFile, and list them by the host names in their certificates.",
  ],
];

/** What went wrong with Redis, and how to fix it. */
export function explainFailure({ where, prefix }: { where: string; prefix: string }, error: unknown): string {
  const cause = messageOf(error instanceof AggregateError ? error.errors[0] : error)
    // An unknown command is quoted with its arguments, which hold review content.
    .replace(/( script: [\da-f]{40}|, with args beginning with).*/s, '')
    .replace(/\.$/, '');
  const advice = ADVICE.find(([pattern]) => pattern.test(cause))?.[1] ?? 'Check that it runs, and REDIS_URL.';
  return `Redis at ${where} cannot be used: ${cause}. ${advice.replaceAll('{NAMESPACE}:', prefix)}`;
}
