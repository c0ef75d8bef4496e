import { expect, test } from 'vitest';
import { parseDotenv } from '../../src/cli/parse-dotenv.ts';

test.each([
  'HUMAN_GATE_ALLOWED_CHANNELS=#sales,*@client.example',
  'A=1\r\nexport HUMAN_GATE_FALLBACK = inbox, #sales',
])('a channel that would be read as a comment is refused: %j', (text) =>
  expect(() => parseDotenv(text)).toThrow('outside quotes'),
);

test('a quoted channel and a real comment are read', () => {
  expect(parseDotenv('HUMAN_GATE_CHANNEL="#sales"\nHUMAN_GATE_FALLBACK=inbox #for now')).toEqual({
    HUMAN_GATE_CHANNEL: '#sales',
    HUMAN_GATE_FALLBACK: 'inbox',
  });
});
