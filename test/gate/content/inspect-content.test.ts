import { describe, expect, test } from 'vitest';
import { inspectContent } from '../../../src/gate/content/checks/inspect-content.ts';

const inspect = (content: unknown, internalDomains: string[] = []) =>
  inspectContent(content, { internalDomains });
const codesOf = (content: unknown) => inspect(content).map(({ code }) => code);

// Built here, so that no scanner takes this file for a leak.
const random = (length: number) => 'aB3dE6gH9jK2mN5pQ8sT1vW4yZ7'.repeat(3).slice(0, length);

test('a finding is a warning that points at its field', () => {
  expect(inspect({ subject: 'Hello', parts: [{ 'a/b': 'Hi {{ first_name }},' }] })).toEqual([
    {
      code: 'content.placeholder',
      severity: 'warn',
      detail: 'Unfilled placeholder: {{ first_name }}.',
      path: '/parts/0/a~1b',
    },
  ]);
});

test.each([
  'Hi {{name}}, hello',
  'Hi {{ contact.firstName | default: "there" }}',
  'Hallo {{{Größe}}}',
  'Hi {{1}}',
  'Hi {{ $json.name }}',
  'Hi {{ user["name"] }}',
  'Leave at https://example.com/?list=2&user={{id}}',
  'It`s for {{name}}, and it`s free',
  'Hi *|FNAME|*',
  'Dear [Name]:',
  'Hi %%first_name%%',
  'Best,\n[Your Name]',
  'Deadline: [Insert date here]',
  'Company: [Company Name]',
  'Hi {first_name},\nthanks',
  'Dear undefined,\nthanks',
])('warns of the placeholder in %j', (text) => {
  expect(codesOf(text)).toEqual(['content.placeholder']);
});

test.each([
  '[example.com](https://other.test/login)',
  '[**https://www.bank.com/login**](<https://bank.com.other.test>)',
  '[bank.com](https://bank.com@other.test)',
  '[apple.com](https://аpple.com)',
  '[Sign in at bank.com][1]\n\n[1]: https://other.test',
  '<https://other.test|bank.com>',
  '<A class="x" HREF=\'//other.test\'><b>bank</b>&#46;com</A>',
  '<a title="a > b" href="https://other.test" href="https://bank.com">bank.com</a>',
  '<a href="mailto:pay@other.test">billing@bank.com</a>',
  '[bank.com](https://notbank.com)',
])('warns of the link in %j', (text) => {
  expect(codesOf(text)).toEqual(['content.misleading_link']);
});

test('names both hosts of a misleading link, and not its query', () => {
  expect(inspect('[bank.com](https://other.test/?session=1)')[0]?.detail).toBe(
    'A link names another host: “bank.com” leads to other.test.',
  );
});

test.each([
  ['an AWS access key', `AKIA${random(16).toUpperCase()}`],
  ['a GitHub token', `ghp_${random(36)}`],
  ['a Slack token', `xoxb-1234-${random(24)}`],
  ['an API key', `sk-proj-${random(40)}`],
  ['a private key', `-----BEGIN OPENSSH ${'PRIVATE'} KEY-----`],
  ['a password in a URL', `postgres://app:${random(9)}@db.internal/app`],
  ['a password or token', `DB_PASSWORD="${random(12)}"`],
  ['a password or token', `password: Summer_${random(4)}`],
  ['a password or token', `Your password is ${random(10)}`],
  ['a password or token', `Authorization: Bearer ${random(30)}`],
])('says that it saw %s, without repeating it', (kind, secret) => {
  expect(inspect(`Here: ${secret} for you`).map(({ detail }) => detail)).toEqual([
    `Looks like a credential: ${kind}.`,
  ]);
});

test("a field's name can mark its value as a credential", () => {
  expect(codesOf({ apiKey: random(20) })).toEqual(['content.credential']);
  expect(codesOf({ orderId: random(20) })).toEqual([]);
});

test('spells out and counts hidden characters, in values and in keys', () => {
  expect(
    inspect({ body: 'pay\u200b\u200b \u202egpj.exe', 't\u200bo': 1 }).map(({ detail }) => detail),
  ).toEqual([
    'Hidden characters: ⟦U+200B⟧ 2 times, ⟦U+202E⟧ (changes the reading direction).',
    'Hidden characters: ⟦U+200B⟧.',
  ]);
});

test('names outside recipients only when the operator has said what is inside', () => {
  const mail = { to: 'ana@example.com', bcc: ['sam@client.test'], body: 'Hello' };
  expect(inspect(mail)).toEqual([]);
  expect(inspect(mail, ['example.com', 'client.test'])).toEqual([]);
  expect(inspect(mail, ['example.com'])).toMatchObject([
    { code: 'content.outside_recipient', detail: 'Goes outside the organisation, to sam@client.test.' },
  ]);
});

test.each([
  'Hi Ana,\r\n\r\nSee [our pricing](https://example.com/pricing) [1].\r\n\tThanks 👩‍👩‍👧 ❤️',
  '[example.com](https://www.example.com/a) and [example.com](https://docs.example.com)',
  '[README.md](https://github.com/a/b) on [Node.js](https://nodejs.org) and [ASP.NET](https://microsoft.com)',
  '[https://web.archive.org/web/bank.com](https://web.archive.org/web/bank.com)',
  '<a href="mailto:first.co@example.com">first.co@example.com</a> <a href="/about">example.com</a>',
  '[<img src="https://cdn.test/logo.png">](https://example.com)',
  'return {\n  [name]: 1,\n};',
  '<div style={{color: "red"}} data={{id}}>',
  'token: ${{ secrets.GITHUB_TOKEN }}',
  'Write `{{name}}` in the template:\n```\nHi {{name}}\n```',
  'const [name] = row[name]; const list = [name];\nfor (const [company] of rows) {}',
  'const password = process.env.DB_PASSWORD_2; api_key = os.environ["KEY_1"]; secret: z.string().min(12)',
  'Reset your password: https://example.com/reset/12345678',
  'OPENAI_API_KEY=your-key-here-123 redis://user:password@localhost AKIAIOSFODNN7EXAMPLE',
  'The secret is consistency. See task-management-for-teams-of-any-size-in-2026-And-beyond.',
  'The secret is 10x-faster builds. connect(password=db_password_2)',
  'The mark ⟦U+202E⟧ is typed here.',
])('finds nothing in %j', (text) => {
  expect(inspect(text)).toEqual([]);
});

describe('a flood', () => {
  test('is counted, and does not bury another kind of finding', () => {
    const findings = inspect([
      ...Array.from({ length: 500 }, () => '{{a}} {{b}} {{c}} {{d}} {{e}} {{f}} {{g}}'),
      '\u200b',
    ]);
    expect(findings).toHaveLength(5);
    expect(findings[0]?.code).toBe('content.hidden_characters');
    expect(findings[1]?.detail).toContain('{{e}} and 2 more');
    expect(findings[4]?.detail).toBe('Unfilled placeholder: also in 497 more fields.');
  });

  // Quadratic work on any of these would outlast the test's time limit.
  test.each([
    '[',
    '[a](',
    '{{',
    '?a={{a[',
    '<a ',
    '<a href=//b.test>a.',
    '<b>',
    '<a:',
    'a.',
    'sk-',
    'eyJ',
    '://a:',
    'password=',
    '`',
    ' ',
    '\n',
    '[a]: b\n[a]',
  ])('of %j is read to its end', (piece) => {
    expect(codesOf(`<a href=//b.test>${piece.repeat(256_000 / piece.length)}\u200b`)).toContain(
      'content.hidden_characters',
    );
  });
});
