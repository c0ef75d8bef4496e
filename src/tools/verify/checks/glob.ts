type Step = '*' | ((character: string) => boolean);

const TOKEN = /\*+|\[(?:![^]|[^!])[^\]]*\]|[^]/gu;

/**
 * A matcher with the rules of Python's `fnmatchcase`: `*` crosses `/`, and `?`, `[a-z]` and `[!a-z]` take one
 * character. It builds no regular expression, so a glob with many stars cannot stall it.
 */
export function compileGlob(glob: string): (path: string) => boolean {
  const steps = (glob.match(TOKEN) ?? []).map(stepOf);
  return (path) => {
    const characters = Array.from(path);
    let step = 0;
    let star: { step: number; at: number } | undefined;
    for (let at = 0; at < characters.length;) {
      const expected = steps[step];
      if (expected === '*') star = { step: ++step, at };
      else if (expected?.(characters[at] ?? '')) [step, at] = [step + 1, at + 1];
      else if (star) [step, at] = [star.step, ++star.at];
      else return false;
    }
    return steps.slice(step).every((rest) => rest === '*');
  };
}

function stepOf(token: string): Step {
  if (token.startsWith('*')) return '*';
  if (token === '?') return () => true;
  if (!token.startsWith('[') || token === '[') return (character) => character === token;
  const negated = token[1] === '!';
  const ranges = [...token.slice(negated ? 2 : 1, -1).matchAll(/([^])(?:-([^]))?/gu)];
  return (character) =>
    negated !== ranges.some(([, low = '', high = low]) => low <= character && character <= high);
}
