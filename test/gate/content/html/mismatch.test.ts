import { expect, test } from 'vitest';
import { replaceIn, replacementsIn } from '../../../../src/gate/campaign/replacements.ts';
import { mismatchWarning } from '../../../../src/gate/content/html/edit-warnings.ts';
import { reword, wordingOf } from '../../../../src/gate/content/html/wording.ts';
import { MARKETING_MAIL } from './marketing-mail.ts';

const DRAFT = {
  text: 'Hi Sam,\n\nAll plans are *40% off* until Friday.\nOrder: https://acme.example/buy\n\nThe team',
  html: '<h1>Spring sale: 40% off</h1><p>Hi Sam,</p><p>All plans are <b>40% off</b> until Friday.</p><a href="https://acme.example/buy">Order</a><p>The team</p>',
};
type Change = [was: string, now: string];
const changed = (text: string, changes: Change[]) =>
  changes.reduce((all, [was, now]) => all.replaceAll(was, now), text);
const warning = (text: Change[], html: Change[]) =>
  mismatchWarning(DRAFT, { text: changed(DRAFT.text, text), html: changed(DRAFT.html, html) });
const CHEAPER: Change = ['40%', '30%'];

test.each<[string, Change[], Change[], RegExp]>([
  ['only the text', [CHEAPER], [], /“text” was edited and “html” was not/],
  ['only the HTML', [], [CHEAPER], /“html” was edited and “text” was not/],
  ['one more change in the text', [CHEAPER, ['Friday', 'Monday']], [CHEAPER], /“html” still has “Friday”/],
  ['one more change in the HTML', [CHEAPER], [CHEAPER, ['Friday', 'Monday']], /“text” still has “Friday”/],
  ['different figures', [CHEAPER], [['40%', '35%']], /only “text” gained “30%”.*only “html” gained “35%”/],
  ['a part of the HTML', [CHEAPER], [['<b>40%', '<b>30%']], /“html” still has “40%”/],
  ['a word added to one', [CHEAPER, ['All', 'Not all']], [CHEAPER], /only “text” gained “Not”/],
  [
    'a target in one',
    [CHEAPER],
    [CHEAPER, ['/buy', '/shop']],
    /“text” still has “https:\/\/acme.example\/buy”/,
  ],
])('editing %s gives a warning', (_name, text, html, expected) => {
  expect(warning(text, html)).toMatch(expected);
});

test.each<[string, Change[], Change[]]>([
  ['nothing', [], []],
  ['a figure that the HTML gives more often', [CHEAPER], [CHEAPER]],
  ['a sentence in both', [['The team', 'Thanks from the team']], [['The team', 'Thanks from the team']]],
  ['a target in both', [['/buy', '/shop']], [['/buy', '/shop']]],
  ['a heading that the text lacks', [CHEAPER], [CHEAPER, ['Spring', 'Summer']]],
  ['the layout of the text', [['\n\n', '\n']], []],
])('editing %s gives none', (_name, text, html) => {
  expect(warning(text, html)).toBeUndefined();
});

test('`body` is the text beside `html`, an empty text is none, and one version may catch up with the other', () => {
  const draft = { body: '40', html: '<p>40</p>' };
  expect(mismatchWarning(draft, { ...draft, body: '15' })).toMatch(/“body” was edited and “html” was not/);
  expect(mismatchWarning({ html: 'a', text: '' }, { html: 'b', text: '' })).toBeUndefined();
  expect(mismatchWarning({ ...draft, body: '15' }, draft)).toBeUndefined();
});

const reworded = (html: string, was: string, now: string) => ({
  html: reword(html, wordingOf(html).replaceAll(was, now))!,
});

test('an old figure that stays where only some recipients look is warned of', () => {
  const draft = { html: MARKETING_MAIL };
  expect(mismatchWarning(draft, reworded(MARKETING_MAIL, 'are 40%', 'are 30%'))).toMatch(
    /“40%” changed in the body, but not in the preheader, the page title,? and an image’s description/,
  );
  expect(mismatchWarning(draft, reworded(MARKETING_MAIL, '40%', '30%'))).toBeUndefined();
  expect(mismatchWarning(draft, reworded(MARKETING_MAIL, 'before you order', 'first'))).toBeUndefined();
});

test('a fix reaches labels, descriptions and Outlook’s buttons, and no target that happens to hold its words', () => {
  const before = { html: '<p>40 image terms</p>' };
  const replacements = [
    ['40', '30'],
    ['image', 'photo'],
    ['terms', 'rules'],
  ].flatMap(([was = '', now = '']) => replacementsIn(before, reworded(before.html, was, now)));
  const html = '<p>40 <a href="https://a.example/?n=40&terms">terms</a><img src=a alt="40 image"></p>';
  expect(replaceIn({ html, body: '40 terms' }, replacements, [])).toEqual({
    html: '<p>30 <a href="https://a.example/?n=40&terms">rules</a><img src=a alt="30 photo"></p>',
    body: '30 rules',
  });
});

test('a changed target is a fix of its own, however long it is', () => {
  const target = `https://acme.example/shop?${'a=1&'.repeat(40)}z`;
  const replacements = replacementsIn(
    { html: MARKETING_MAIL },
    reworded(MARKETING_MAIL, 'https://acme.example/buy', target),
  );
  const other = MARKETING_MAIL.replace('Sam', 'Ana');
  expect(replaceIn({ html: other }, replacements, [])).toEqual({
    html: other.replaceAll('https://acme.example/buy', target.replaceAll('&', '&amp;')),
  });
});
