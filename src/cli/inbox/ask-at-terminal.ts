import { createInterface } from 'node:readline';
import { Writable } from 'node:stream';

/** One typed line, or `''` after Ctrl-C or Ctrl-D. A `secret` is not echoed. */
export function askAtTerminal(question: string, { secret = false } = {}): Promise<string> {
  const output = secret ? new Writable({ write: (_chunk, _encoding, done) => done() }) : process.stderr;
  const lines = createInterface({ input: process.stdin, output, terminal: true });
  if (secret) process.stderr.write(question);
  return new Promise((resolve) => {
    lines.once('close', () => {
      if (secret) process.stderr.write('\n');
      resolve('');
    });
    lines.question(question, (line) => {
      resolve(line.trim());
      lines.close();
    });
  });
}
