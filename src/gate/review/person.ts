/** Someone as a channel knows them. */
export interface Person {
  /** Unique on the channel: a user id, an address or a login name. */
  id: string;
  name: string;
  channel: string;
  /** How one person is recognised across channels. */
  email?: string | undefined;
  /** A guest decides only when named as an approver; a bot never does. `member` by default. */
  standing?: 'member' | 'guest' | 'bot' | undefined;
  /** Set when the name is only what somebody typed. Such an approval cannot be claimed. */
  unverified?: true | undefined;
}

export function personKey(person: Person): string {
  return (person.email ?? `${person.channel}:${person.id}`).toLowerCase();
}

export function samePerson(a: Person, b: Person): boolean {
  return (
    personKey(a) === personKey(b) || (a.channel === b.channel && a.id.toLowerCase() === b.id.toLowerCase())
  );
}

export function distinctPeople(people: readonly Person[]): Person[] {
  return [...new Map(people.map((person) => [personKey(person), person])).values()];
}

/** Whether `name` is this person's id or address. A display name is anyone's to choose, so it never counts. */
export function hasIdOrEmail(person: Person, name: string): boolean {
  return [person.id, person.email].some((own) => own?.toLowerCase() === name.toLowerCase());
}
