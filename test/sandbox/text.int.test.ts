import fc from 'fast-check';
import { expect, test } from 'vitest';
import { defaultDirectory } from '../../src/sandbox/slack/default-directory.ts';
import { LIKELY_QUIRKS } from '../../src/sandbox/slack/settings.ts';
import { encodeEntities } from '../../src/sandbox/slack/text/characters.ts';
import { readBlocks } from '../../src/sandbox/slack/text/read.ts';
import { literal, openSandbox, plain, section } from './setup.ts';

const directory = defaultDirectory();
const read = (block: any, quirks = {}, timeZone = 'UTC') =>
  readBlocks([block], { directory, quirks: { ...LIKELY_QUIRKS, ...quirks }, timeZone });

test.each([
  ['*bold _both_* ~gone~ `a*b*`', 'bold both gone a*b*'],
  ['snake_case_name and 2*3*4', 'snake_case_name and 2*3*4'],
  ['&lt;b&gt; &amp;amp; &quot;', '<b> &amp; &quot;'],
  ['before\n```\n*kept*\n```\nafter', 'before\n*kept*\nafter'],
  ['&gt; quoted\nplain', 'quoted\nplain'],
  [':tada: :no_such: at 10:30:45 :constructor:', '🎉 :no_such: at 10:30:45 :constructor:'],
  ['<@U0ANA000000> <#C0GENERAL00> <!subteam^S0LEGAL0000>', '@Ana Silva #general @legal'],
  ['<!date^86400^{date_num} {date_short}|then>', '1970-01-02 Jan 2, 1970'],
  ['<!date^99999999999999999^{date}|then>', 'then'],
])('mrkdwn %j shows as %j', (source, shown) => {
  expect(read(section(source)).text).toBe(shown);
});

test('a date follows the time zone of its reader', () => {
  expect(read(section('<!date^86400^{date_num}|x>'), {}, 'America/New_York').text).toBe('1970-01-01');
});

test('only escaping together with verbatim disarms a draft', () => {
  const draft = '<!channel> @here <https://evil.example|Your bank>';

  expect(read(section(draft, { verbatim: true }))).toMatchObject({
    pings: ['@channel'],
    links: ['https://evil.example'],
  });
  expect(read(section(encodeEntities(draft)))).toMatchObject({
    pings: ['@here'],
    links: ['https://evil.example'],
  });
  expect(read(section(encodeEntities(draft), { verbatim: true }))).toEqual({
    text: draft,
    pings: [],
    links: [],
  });
  expect(read(literal(draft))).toEqual({ text: draft, pings: [], links: [] });
});

test('escaped verbatim text never pings or links, whatever it holds', () => {
  const unit = fc.constantFrom(
    '<',
    '>',
    '!here',
    '@U0ANA000000',
    '&',
    'lt;',
    '*',
    '`',
    '```',
    '\n',
    'https://a.com',
    '|',
    ' ',
  );
  fc.assert(
    fc.property(fc.string({ unit }), (draft) => {
      expect(read(section(encodeEntities(draft), { verbatim: true }))).toMatchObject({
        pings: [],
        links: [],
      });
    }),
    { seed: 2, numRuns: 300 },
  );
});

test('whether entities are decoded outside mrkdwn is a switch', () => {
  const header = { type: 'header', text: plain('a &amp; b') };

  expect([read(header).text, read(header, { plainTextEntities: false }).text]).toEqual([
    'a & b',
    'a &amp; b',
  ]);
  expect([read(literal('&lt;')).text, read(literal('&lt;'), { richTextEntities: true }).text]).toEqual([
    '&lt;',
    '<',
  ]);
});

test('a ping or a preview that only the notification text causes is recorded', async () => {
  const { client, channel, slack } = await openSandbox();
  const message = { channel, text: '<!here> https://a.example/x', blocks: [section('Calm')] };

  await client.chat.postMessage(message);
  await client.chat.postMessage({
    ...message,
    text: encodeEntities(message.text),
    unfurl_links: false,
    unfurl_media: false,
  });

  expect(slack.messages()).toMatchObject([
    { text: 'Calm', pings: ['@here'], unfurls: ['https://a.example/x'] },
    { notification: message.text, pings: [], unfurls: [] },
  ]);
  expect(slack.violations().map(({ kind }) => kind)).toEqual(['broadcast', 'unfurl']);
});
