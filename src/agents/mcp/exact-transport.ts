import { Transform, type Readable, type Writable } from 'node:stream';
import { StdioServerTransport } from '@modelcontextprotocol/server/stdio';
import { InexactJsonError, parseExactly } from '../../gate/content/exact-json.ts';
import { parseObject } from '../../gate/content/json.ts';

const INVALID_PARAMS = -32602;
const MAX_MESSAGE_BYTES = 10 * 1024 * 1024;

/** The stdio transport, but a request that its parser would silently change is answered with an error instead. */
export function exactTransport(input: Readable, output: Writable): StdioServerTransport {
  let pending: Buffer[] = [];
  let size = 0;

  function isRefused(line: string): boolean {
    try {
      parseExactly(line, '/params/arguments');
    } catch (error) {
      const id = error instanceof InexactJsonError && parseObject(line)?.['id'];
      if (typeof id !== 'string' && typeof id !== 'number') return false;
      const message = `invalid-request: ${(error as Error).message}. Nothing is approved.`;
      transport.send({ jsonrpc: '2.0', id, error: { code: INVALID_PARAMS, message } }).catch(() => {});
      return true;
    }
    return false;
  }

  const lines = new Transform({
    transform(chunk: Buffer, _encoding, done) {
      for (let start = 0, end = 0; start < chunk.length; start = end) {
        end = chunk.indexOf('\n', start) + 1 || chunk.length;
        pending.push(chunk.subarray(start, end));
        size += end - start;
        // A message over the limit is passed on as it is, for the transport to refuse.
        if (chunk[end - 1] !== 0x0a && size <= MAX_MESSAGE_BYTES) continue;
        const line = Buffer.concat(pending);
        [pending, size] = [[], 0];
        if (!isRefused(line.toString())) this.push(line);
      }
      done();
    },
  });
  const transport = new StdioServerTransport(input.pipe(lines), output, { maxBufferSize: MAX_MESSAGE_BYTES });
  return transport;
}
