import { PassThrough } from 'node:stream';
import { expect, test } from 'vitest';
import { readToolUse } from '../../../src/agents/hook/tool-use.ts';
import { exactTransport } from '../../../src/agents/mcp/exact-transport.ts';
import { readBody } from '../../../src/api/read-body.ts';
import { parseExactly } from '../../../src/gate/content/exact-json.ts';
import { approve, office } from '../office.ts';

test.each([
  '9007199254740993',
  '9007199254740993.0',
  '9.007199254740993e15',
  '-90071992547409930E-1',
  '1e400',
  '1e-400',
  '0.1234567890123456789',
  '100000000000000000000000',
])('%s is refused with its place', (number) => {
  expect(() => parseExactly(`{"a":[[],{},"x,",{"b/c":${number}}]}`)).toThrow(
    `the number ${number} at /a/3/b~1c cannot be kept exactly`,
  );
});

test.each([
  '[0.1, 1.50, 100.0, 1E+2, 0.000000100, 1e23, -0, -0.0, 0e999, 5e-324, 9007199254740992.0, 0.30000000000000004]',
  '{"a":"1e400","b":"\\\\","c":"\\",\\"a\\":","A":true,"d":{"a":null},"e":[{"a":1},{"a":"a"},"a","a"]}',
])('%s is read as JSON.parse reads it', (text) => {
  expect(parseExactly(text)).toEqual(JSON.parse(text));
});

test.each([
  ['{"to":"a","to":"a"}', '/to'],
  ['{"to":null,"t\\u006f":true}', '/to'],
  ['[0,{"a":{"b":[]},"x":{},"a":1}]', '/1/a'],
  ['{"__proto__":1,"__proto__":2}', '/__proto__'],
])('%s has a key twice', (text, path) => {
  expect(() => parseExactly(text)).toThrow(`the key at ${path} is given twice`);
});

test('a request body is held to this, but for the numbers in its options', async () => {
  const read = (body: string) => readBody(new Request('http://127.0.0.1/', { method: 'POST', body }));
  await expect(read('{"content":{"n":1e400}}')).rejects.toThrow('1e400 at /content/n');
  await expect(read('{"content":"a","content":"b"}')).rejects.toThrow('/content is given twice');
  await expect(read('{"content":"a","schema":{"maximum":9223372036854775807}}')).resolves.toBeDefined();
});

test('the hook refuses a repeated key in any call, and a rounded number in one that is reviewed', () => {
  const event = (input: string) => `{"tool_name":"Pay","tool_input":${input}}`;
  expect(() => readToolUse(event('{"a":1,"a":2}'))).toThrow('/tool_input/a is given twice');
  expect(readToolUse(event('{"a":1e400}')).tool).toBe('Pay');
  expect(() => readToolUse(event('{"a":1e400}'), { reviewed: true })).toThrow('1e400 at /tool_input/a');
});

test('MCP answers such a call with an error, and passes the next one on', async () => {
  const [input, output] = [new PassThrough(), new PassThrough()];
  const transport = exactTransport(input, output);
  const received = new Promise((resolve) => Object.assign(transport, { onmessage: resolve }));
  await transport.start();
  const call = (id: number, amount: string) =>
    `{"jsonrpc":"2.0","id":${id},"method":"tools/call","params":{"arguments":{"content":{"€":${amount}}}}}\n`;
  for (const byte of Buffer.from(call(1, '1e400') + call(2, '1.50'))) input.write(Buffer.of(byte));

  expect(await received).toMatchObject({ id: 2, params: { arguments: { content: { '€': 1.5 } } } });
  expect(JSON.parse(output.read())).toMatchObject({
    id: 1,
    error: { message: expect.stringContaining('1e400 at /params/arguments/content/€') },
  });
});

const withFile = (encoding: string, content: string) => ({
  body: 'Hi',
  attachments: [{ encoding, content }],
});

test.each([
  ['base64', '+/8AQQ=='],
  ['base64', '+/8AQQ'],
  ['base64', '  +/8A \r\n  QQ==\n'],
  ['base64', '-_8AQQ'],
  ['base64url', '-_8AQQ=='],
  ['base64', 'data:image/png;base64,+/8AQQ=='],
  ['hex', 'FB ff\n0041'],
])('an attachment in %s as %j is sent as the bytes that were reviewed', async (encoding, content) => {
  const { gate, chat } = office();
  const result = gate.humanGate<any>(withFile(encoding, content), 'all', 'desk:ops');
  await chat.answer(await chat.next(), 'ana', approve);
  const [file] = (await result).content.attachments;
  expect(Buffer.from(file.content, file.encoding).toString('hex')).toBe('fbff0041');
});

test.each([
  ['base64', 'QUJD!RA==', 'it has "!" at character 5'],
  ['base64', 'this is text', 'it has " " at character 5'],
  ['base64', 'QQ==QQ==', 'it has "=" at character 4'],
  ['base64', 'QUJDR', 'it is cut short'],
  ['base64', 'QUJDRE', 'it is cut short'],
  ['base64', 'QUJD=', 'it is cut short'],
  ['base64', 'data:text/plain,Hi', 'it has ":" at character 5'],
  ['hex', '0xff', 'it has "x" at character 2'],
  ['hex', 'fff', 'it has an odd number of digits'],
  ['latin1', '5 €', 'it has "€" at character 3'],
])('an attachment in %s as %j is refused', async (encoding, content, problem) => {
  await expect(office().gate.open(withFile(encoding, content), 'all', 'desk:ops')).rejects.toThrow(
    `content/attachments/0/content is not ${encoding}: ${problem}`,
  );
});
