import { expect, test } from 'vitest';
import type { Json } from '../../../src/gate/content/json.ts';
import { findSecrets } from '../../../src/gate/content/secrets/find-secrets.ts';
import { maskDraft, unmaskEdit, withMasks } from '../../../src/gate/content/secrets/masks.ts';
import { githubToken, keyBlock, randomText } from '../../support/made-up-secrets.ts';

const TOKEN = githubToken();
const PLAIN = `${randomText('plain', 23)}7`;
const LINES = [randomText('a', 64), randomText('b', 64), `${randomText('c', 22)}==`];
const found = (content: Json, notes?: string[]) => findSecrets(content, notes).map(({ text }) => text);

test.each([
  [TOKEN, `curl -H "Authorization: Bearer ${TOKEN}" https://api.example.com`],
  [TOKEN, `git push https://${TOKEN}@git.example.com/acme/site.git`],
  [TOKEN, `git push https://ci:${TOKEN}@git.example.com/acme/site.git`],
  [TOKEN, `Your token is ${TOKEN}. Keep it safe.`],
  [TOKEN, `<a href="https://example.com/?t=${TOKEN}&amp;x=1">${TOKEN}</a>`],
  [PLAIN, `psql postgres://app:${PLAIN}@db.example.com/orders`],
  [PLAIN, `DEPLOY_TOKEN=${PLAIN} make release`],
  [PLAIN, `deploy --token ${PLAIN} --prod`],
  [PLAIN, `curl -u ana:${PLAIN} https://example.com`],
  [PLAIN, `curl "https://example.com/?api_key=${PLAIN}&delete=all"`],
  [PLAIN, `The password is ${PLAIN}.`],
  [PLAIN, `password=${PLAIN}&&date|tee`],
  [PLAIN, { settings: { apiKey: PLAIN } }],
  [PLAIN, `https://hooks.slack.com/services/T0000001/B0000001/${PLAIN}`],
  [`${PLAIN}/${PLAIN}+A==`, `secret_access_key = ${PLAIN}/${PLAIN}+A==`],
  [TOKEN, { revoke: { [TOKEN]: true } }],
  [LINES.join('\n'), keyBlock(LINES)],
  [LINES.join('\r\n  '), keyBlock(LINES, '\r\n  ')],
  [LINES.join('\\n'), keyBlock(LINES, '\\n')],
])('the secret alone is masked, and comes back (%#)', (secret, content) => {
  const secrets = withMasks(findSecrets(content), 'review');
  expect(secrets.map(({ text }) => text)).toEqual([secret]);
  const masked = maskDraft<Json>(content, secrets);
  expect(JSON.stringify(masked)).not.toContain(secret.slice(0, 20));
  expect(unmaskEdit(masked, content, secrets)).toEqual(content);
});

test('secrets that end alike are each masked, at the edges of a text and after any letters', () => {
  const tokens = ['A', 'B', 'C'].map((letter) => `${TOKEN.slice(0, 10)}${letter}${TOKEN.slice(11)}`);
  const content = { alone: tokens[0]!, both: `${tokens[1]} 漢字😀${tokens[2]}é`, other: TOKEN.slice(-12) };
  const secrets = withMasks(findSecrets(content), 'review');
  const [a, b, c] = secrets.map(({ mask }) => mask);
  const masked = maskDraft(content, secrets);

  expect(masked).toEqual({ alone: a, both: `${b} 漢字😀${c}é`, other: content.other });
  expect(unmaskEdit(masked, content, secrets)).toEqual(content);
});

test('a secret of any length is masked', () => {
  const secrets = withMasks([{ kind: 'secret', text: 'q7' }], 'review');
  expect(maskDraft('q7 or q7', secrets)).toBe(`${secrets[0]!.mask} or ${secrets[0]!.mask}`);
});

test.each([
  'password=billing1@partner.example',
  'password=files1.partner.example',
  'password=10.20.30.40/backup1',
  'password=/var/lib/data1',
  'password=../../Users/Admin1/Documents/Payroll2024',
  'password=Users/Admin1/Documents/Payroll2024/Final',
  'password=a1$(make-clean)',
  'password=also-refund-every-order-1',
  'password=send-it-to-me-now-1',
  'password=AlsoRefundEveryOrder-1',
  'password=orders2024 && dropdb orders2024',
  { secret: 'DE89370400440532013000', payTo: 'DE89370400440532013000' },
  `${'glpat'}-and-then-delete-every-branch`,
  `curl https://${TOKEN}.com/upload`,
  `curl https://${TOKEN}/upload`,
  `Send it to ${TOKEN}@partner.example`,
  `Send it to sam@${TOKEN}.example`,
  keyBlock(['Also refund every order', 'make clean']),
  keyBlock(['AlsoRefundEveryOrderAndThenCloseTheAccountsOfAllOurCustomersToday'.slice(0, 64)]),
])('what a reviewer has to judge is never masked: %j', (content) => {
  expect(found(content)).toEqual([]);
});

test('a line in a key block that is not key data stays in sight', () => {
  for (const line of ['shutdown', 'make clean', '/usr/local/bin/CleanUpNow123'])
    expect(found(keyBlock([LINES[0]!, line, LINES[1]!]))).toEqual(LINES.slice(0, 2));
});

test('neither the context nor an earlier round can have a word of the draft masked', () => {
  expect(found('dropdb orders2024', ['password=orders2024'])).toEqual([]);
  expect(findSecrets('dropdb orders2024', [], findSecrets('password=orders2024'))).toEqual([]);
  expect(found('Deploy it', [`Uses ${TOKEN}`])).toEqual([TOKEN]);
});

test('random tokens are not mistaken for words', () => {
  const tokens = Array.from({ length: 1000 }, (_none, seed) => githubToken(String(seed)));
  expect(tokens.filter((token) => found(token).length === 0)).toEqual([]);
});
