const MAX_ENTRIES = 5000;

/** Keeps each answer for `ttl` and shares one that is under way. A failure is not kept. */
export function remember<T>(ttl: number, ask: (key: string) => Promise<T>): (key: string) => Promise<T> {
  const answers = new Map<string, { at: number; answer: Promise<T> }>();
  return (key) => {
    const known = answers.get(key);
    if (known && Date.now() - known.at < ttl) return known.answer;
    if (answers.size >= MAX_ENTRIES) answers.clear();
    const answer = ask(key);
    answers.set(key, { at: Date.now(), answer });
    answer.catch(() => answers.delete(key));
    return answer;
  };
}
