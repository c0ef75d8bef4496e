import { bar, clearLine, tell } from '../output.ts';

interface Progress {
  opened(): void;
  ended(how: string): void;
  summary(): string;
}

/** On a terminal, one line that is redrawn. In a log, a line for each tenth of the batch. */
export function showProgress(total: number): Progress {
  const { isTTY } = process.stderr;
  const counts = new Map<string, number>();
  let opened = 0;
  let ended = 0;

  const summary = (): string => [...counts].map(([how, count]) => `${count} ${how}`).join(', ');
  const tenth = (count: number): number => Math.floor((count * 10) / total);

  function draw(isMilestone: boolean): void {
    const opening = opened < total && ended === 0 ? `opening ${opened}` : summary();
    const line = `${bar(ended / total)} ${ended}/${total} ${opening}`.trim();
    clearLine();
    if (isTTY) process.stderr.write(line.slice(0, (process.stderr.columns || 80) - 1));
    else if (isMilestone) tell(line);
  }

  return {
    opened: () => draw(++opened === total),
    ended(how) {
      counts.set(how, (counts.get(how) ?? 0) + 1);
      draw(++ended < total && tenth(ended) > tenth(ended - 1));
    },
    summary,
  };
}
