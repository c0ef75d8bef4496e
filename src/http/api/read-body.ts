import { decodeText } from '../../gate/decode-text.ts';
import { InvalidRequestError, messageOf } from '../../gate/errors.ts';
import { isPlainObject } from '../../gate/json.ts';
import { parseExactly } from '../parse-exactly.ts';
import { MAX_BODY_BYTES } from '../protocol.ts';

export class BodyTooLargeError extends Error {
  override readonly message =
    'The body is over the limit of 16 MB. Content may be 256 KB, and attachments 10 MB.';
}

/** The JSON object in a request. A property that is `null` counts as left out. */
export async function readBody(request: Request): Promise<Record<string, unknown>> {
  const text = decodeText(await readBytes(request), 'The body');
  let body: unknown;
  try {
    body = parseExactly(text);
  } catch (error) {
    throw new InvalidRequestError(`The body cannot be read as JSON: ${messageOf(error)}.`);
  }
  if (!isPlainObject(body)) throw new InvalidRequestError('The body must be a JSON object that has content.');
  return Object.fromEntries(Object.entries(body).filter(([, value]) => value !== null));
}

async function readBytes({ headers, body }: Request): Promise<Buffer> {
  if (Number(headers.get('Content-Length')) > MAX_BODY_BYTES) throw new BodyTooLargeError();
  const chunks: Uint8Array[] = [];
  let size = 0;
  // Cancelling would close the socket before the refusal is sent.
  for await (const chunk of body?.values({ preventCancel: true }) ?? []) {
    size += (chunk as Uint8Array).length;
    if (size > MAX_BODY_BYTES) throw new BodyTooLargeError();
    chunks.push(chunk as Uint8Array);
  }
  return Buffer.concat(chunks);
}
