import { isOfKind } from '../gate/record-forms.ts';
import { shellWord } from '../gate/text/format.ts';

interface LastingRecord {
  /** What the loss of the record means, and what to do about it. */
  ifLost: string;
  /** What it means that the store's record is not the backup's. */
  ifChanged?: string;
  /** It keeps people out even while it is damaged, so a backup that skipped it would let them in. */
  keepsOut?: true;
}

export const REVIEWER_RECORDS = 'inbox:reviewer:';

/** The records that an operator would miss. The others, such as sessions, counters and positions, come and go. */
const LASTING: Record<string, (name: string) => LastingRecord> = {
  'store-id': () => ({
    ifLost: 'The buttons on Slack cards that are out stop working, and reviewers must sign in again.',
    ifChanged: "The buttons on Slack cards from the backup's time do not work.",
  }),
  secret: () => ({
    ifLost: 'Review links that are out stop working, unless HUMAN_GATE_SECRET is set.',
    ifChanged: "Review links from the backup's time do not work, unless HUMAN_GATE_SECRET is set.",
  }),
  'api-key': () => ({
    ifLost: 'Agents that use the generated API key need the new one, which human-gate serve prints.',
    ifChanged: "The backup's generated API key is refused. human-gate serve prints the one in force.",
  }),
  [REVIEWER_RECORDS]: (name) => ({
    ifLost: `If they should have access, add them with their --email and --groups: human-gate reviewer add ${shellWord(name)}`,
    ifChanged: `Their secret or groups from the backup may not hold. For a new secret: human-gate reviewer secret ${shellWord(name)}`,
  }),
  'inbox:groups:': (email) => ({
    ifLost: `To give the groups again: human-gate reviewer groups ${shellWord(email)} GROUPS`,
  }),
  // An id is stored behind its channel, as in `slack:u024be7lh`.
  'revoked:': (account) => ({
    ifLost: `This account is not revoked now. If it should be, run human-gate reviewer revoke with the name, address or id of ${account}`,
    keepsOut: true,
  }),
  'readers:': (key) => ({
    ifLost: `Every reviewer can read the reviews of the key ${key}, unless the policy gives it readers. Check the policy, and restart human-gate serve.`,
    keepsOut: true,
  }),
  'away:': () => ({ ifLost: 'If they are still away, name their deputy again with human-gate away.' }),
};

export function lastingRecord(key: string): LastingRecord | undefined {
  const found = Object.entries(LASTING).find(([kind]) => isOfKind(key, kind));
  return found?.[1](key.slice(found[0].length));
}
