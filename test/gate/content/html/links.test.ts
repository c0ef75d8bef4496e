import fc from 'fast-check';
import { expect, test } from 'vitest';
import { linksIn } from '../../../../src/gate/content/checks/links.ts';
import { linkWarning } from '../../../../src/gate/content/html/edit-warnings.ts';
import { rewordOrExplain, wordingOf } from '../../../../src/gate/content/html/wording.ts';
import { MARKETING_MAIL as MAIL, TRACKED } from './marketing-mail.ts';

const TERMS = 'https://acme.example/terms?v=2&l=en';
const SENTENCE = `Please read the [full terms](${TERMS}) before you order.`;
const BUY = '[Get 40% off](https://acme.example/buy)';
const DEMO = '[Book a demo](https://acme.example/demo)';
const UNSUBSCRIBE = '[Unsubscribe]({{ unsubscribe_url }})';
const PREFERENCES = '[Preferences](https://acme.example/prefs)';

function edit(was: string, now: string, html = MAIL) {
  expect(wordingOf(html)).toContain(was);
  const result = rewordOrExplain(
    html,
    wordingOf(html).replaceAll(was, () => now),
  );
  return { ...result, warning: linkWarning({ html }, { html: result.html ?? html }) };
}
const outlookButtons = (html = '') =>
  Array.from(
    html.matchAll(/<v:roundrect[^>]* href="([^"]*)"[^]*?<center[^>]*>([^<]*)/g),
    ([, href, label]) => `[${label}](${href})`,
  );

test('the wording holds all that recipients read, and Outlook’s copies only once', () => {
  const short = /https:\/\/click\.acme\.example\/ls\/click\?upn=…[\da-f]{8}/g;
  expect(wordingOf(MAIL).replace(short, 'SHORT').split(/\n+/)).toEqual([
    '[preheader] Save 40% until Friday',
    '[[image: Acme]](https://acme.example/)',
    '[image: Spring sale: 40% off]',
    'Spring sale',
    `Hi Sam, all plans are 40% off \\[for new teams\\]. ${SENTENCE}`,
    BUY,
    DEMO,
    '[What is new](SHORT)',
    '[Our year in review](SHORT)',
    'Questions? Write to [help@acme.example](mailto:help@acme.example).',
    `${UNSUBSCRIBE} | ${PREFERENCES}`,
    '[page title] 40% off at Acme',
  ]);
  expect(wordingOf(MAIL, { exact: true })).toContain(`[What is new](${TRACKED})`);
});

test('a changed figure reaches every place that shows it', () => {
  expect(edit('40%', '30%').html).toBe(
    MAIL.replaceAll('40%', '30%').replace("'Spring sale: 30% off'", '"Spring sale: 30% off"'),
  );
});

test.each([
  ['Please read our [conditions](T) before you order.', 'conditions'],
  ['Please read [our conditions](T).', 'our conditions'],
  ['Before you order, please read the [full terms](T).', 'full terms'],
  ['[Terms](T) apply.', 'Terms'],
  ['See [the full terms and conditions](T) first!', 'the full terms and conditions'],
  ['Please [read the full terms](T) before you order.', 'read the full terms'],
  ['Please read the full [terms](T) before you order.', 'terms'],
  ['Please read the full terms [here](T) before you order.', 'here'],
  ['Order now.\n\nPS: the [full terms](T) apply.', 'full terms'],
  ['Order now.\nThe [small print](T) applies.', 'small print'],
  ['Bitte lesen Sie vorher die [AGB](T).', 'AGB'],
  ['ご注文の前に[利用規約](T)をお読みください。', '利用規約'],
  ['Read them ([terms & <conditions>](T)) [soon].', 'terms & <conditions>'],
  ['Please read the[ terms \\[PDF\\] ]( T )before you order.', 'terms [PDF]'],
])('a link keeps its target and gets its label in: %s', (sentence, label) => {
  const { html = '', warning } = edit(SENTENCE, sentence.replace(/(?<=\( ?)T(?= ?\))/, TERMS));
  expect(linksIn(html).filter(({ target }) => target === TERMS)).toEqual([{ label, target: TERMS }]);
  expect(html).toContain('<a class="terms" href="https://acme.example/terms?v=2&amp;l=en">');
  expect(html.split('<tr>').toSpliced(4, 1)).toEqual(MAIL.split('<tr>').toSpliced(4, 1));
  expect(warning).toBeUndefined();
});

test('a changed target touches only the href, in Outlook’s button too', () => {
  expect(edit('/buy)', '/buy?a=(1)&b="2")')).toEqual({
    html: MAIL.replaceAll('/buy"', '/buy?a=(1)&amp;b=&quot;2&quot;"'),
    warning: undefined,
  });
});

test('swapped links take their markup with them', () => {
  const [, first = '', second = ''] = /(<a href="\{\{.*?<\/a>) \| (<a.*?<\/a>)/.exec(MAIL) ?? [];
  expect(edit(`${UNSUBSCRIBE} | ${PREFERENCES}`, `${PREFERENCES} | ${UNSUBSCRIBE}`)).toEqual({
    html: MAIL.replace(`${first} | ${second}`, `${second} | ${first}`),
    warning: undefined,
  });
});

test('swapped buttons are swapped in Outlook too', () => {
  const { html = '', warning } = edit(`${BUY}\n${DEMO}`, `${DEMO}\n${BUY}`);
  expect(wordingOf(html)).toBe(wordingOf(MAIL).replace(`${BUY}\n${DEMO}`, `${DEMO}\n${BUY}`));
  expect(outlookButtons(html)).toEqual([DEMO, BUY]);
  expect(html).not.toContain('<br>');
  expect(warning).toBeUndefined();
});

test('a shape that wraps a button from outside follows its target', () => {
  const html =
    '<!--[if mso]><v:rect href="https://a.example"><center><![endif]--><a href="https://a.example">Go</a><!--[if mso]></center></v:rect><![endif]-->';
  expect(edit('a.example', 'b.example', html).html).toBe(html.replaceAll('a.example', 'b.example'));
});

test('what only Outlook says is a line of its own', () => {
  const html =
    '<p>Hi</p><!--[if mso]><v:rect href="https://a.example"><center>40% off</center></v:rect><![endif]-->';
  expect(
    edit(
      '[Outlook only] [40% off](https://a.example)',
      '[Outlook only] [30% off -->](https://b.example)',
      html,
    ).html,
  ).toBe(html.replace('40% off', '30% off --&gt;').replace('a.example', 'b.example'));
});

test.each([
  ['a new link', 'Questions?', '[Call us](tel:+15550100)?', '<td><a href="tel:+15550100">Call us</a>? Write'],
  ['a linked image', '[image: Acme]', '[image: Acme Ltd]', '"_blank">\n      <img alt="Acme Ltd" src'],
  [
    'the target of an image',
    'example/)',
    'example/home)',
    '<a href="https://acme.example/home" target="_blank">\n      <img alt="Acme" src',
  ],
  ['a label that shares a word with another', '[Preferences]', '[Get less mail]', '<u>Get less mail</u>'],
  ['one line of a card', '[What is new]', '[News]', '"><h2>News</h2><p>Our year'],
  ['the preheader', 'until Friday', 'until Monday!', 'Save 40% until Monday!&zwnj;&nbsp;'],
])('%s can be edited', (_name, was, now, source) => {
  expect(edit(was, now)).toEqual({ html: expect.stringContaining(source), warning: undefined });
});

test.each([
  ['a deleted sentence', ` ${SENTENCE}`, '', /removes the link “full terms” \(https:\/\/acme.example\/terms/],
  ['words typed over a link', SENTENCE, 'Please read our conditions.', /removes the link “full terms”/],
  ['an emptied target', TERMS, '', /removes the link “full terms”/],
  ['a deleted button', `${BUY}\n`, '', /removes the link “Get 40% off”/],
  ['a deleted image', '[image: Spring sale: 40% off]', '', /removes an image/],
  [
    'labels swapped without their targets',
    `${UNSUBSCRIBE} | ${PREFERENCES}`,
    '[Preferences]({{ unsubscribe_url }}) | [Unsubscribe](https://acme.example/prefs)',
    /“Unsubscribe” leads to https:\/\/acme.example\/prefs/,
  ],
  [
    'labels swapped and reworded',
    `${UNSUBSCRIBE} | ${PREFERENCES}`,
    '[Your preferences]({{ unsubscribe_url }}) | [UNSUBSCRIBE](https://acme.example/prefs)',
    /“Your preferences” leads to \{\{ unsubscribe_url }} and “UNSUBSCRIBE” leads to https:/,
  ],
  [
    'an address changed in the label alone',
    '[help@',
    '[sales@',
    /“sales@acme.example” leads to mailto:help@/,
  ],
])('%s is warned of, and leaves no empty link', (_name, was, now, warning) => {
  const result = edit(was, now);
  expect(result.warning).toMatch(warning);
  expect(result.html).not.toMatch(/<a [^>]*>\s*<\/a>|<center[^>]*><\/center>/);
});

test.each([
  [`[full terms](${TERMS})`, 'full terms', /“full terms” would be lost/],
  ['[full terms]', '[ ]', /has no label/],
  ['[full terms]', 'full terms]', /is broken/],
  ['[full terms]', '[full\nterms]', /is broken/],
  ['[full terms]', '[full terms] ', /is broken/],
  [`${TERMS})`, TERMS, /is broken/],
  [TERMS, 'javascript:alert(1)', /cannot be a link's target/],
  [TERMS, 'acme.example/terms', /cannot be a link's target/],
  [TERMS, 'https://acme.example@other.example', /cannot be a link's target/],
  ['ls/click', 'ls/tap', /is shortened/],
  ['Spring sale\n', 'Spring sale [image: new]\n', /image cannot be added/],
  ['[preheader] ', '', /Keep each line that starts with \[preheader\]/],
])('changing %s to %s is a problem', (was, now, problem) => {
  expect(edit(was, now).problem).toMatch(problem);
});

test('a link is not moved to where nobody could see it', () => {
  const html =
    '<p>Hello</p><p style="background:#000;color:#fff">Or <a style="color:#fff" href="/a">leave</a></p>';
  expect(edit('Hello\n\nOr [leave](/a)', 'Hello [leave](/a)\n\nOr', html).problem).toMatch(/cannot hold/);
});

test.each([
  ['<p>Read the <a href="https://a.example">full terms</a></p>', 'Read our conditions'],
  ['<p>Hello</p><a href="https://a.example"><img src="logo.png"></a>', 'Hi'],
  ['<p>Hello</p><img src="logo.png" alt="Logo">', 'Hi'],
  ['<title>Sale</title><p>Hello</p>', 'Hi'],
])('a wording without link notation, as older forms send, strips nothing from %s', (html, wording) => {
  expect(rewordOrExplain(html, wording).problem).toMatch(/open it again/);
});

test('the only link or image can still be removed', () => {
  expect(rewordOrExplain('<p>See <a href="/a"><b>it</b></a></p>', 'See [it]()').html).toBe(
    '<p>See <b>it</b></p>',
  );
  expect(rewordOrExplain('<p>Hi<img src=a alt=Logo></p>', 'Hi[]()').html).toBe('<p>Hi</p>');
});

test('however words and links are shuffled, each link has the typed label and target, or its loss is told', () => {
  const word = fc.constantFrom('read', 'the', 'terms', '40%', '|', '(new)', 'R&D', '[x]', 'a\\');
  const phrase = fc.array(word, { minLength: 1, maxLength: 3 }).map((words) => words.join(' '));
  const item = fc.record({ text: phrase, isLink: fc.boolean(), bold: fc.boolean(), padded: fc.boolean() });
  const change = fc.record({
    order: fc.option(fc.nat(12)),
    text: fc.option(phrase, { freq: 2 }),
    drop: fc.nat(7),
    breaks: fc.nat(4),
  });
  const made = { edits: 0, problems: 0 };
  fc.assert(
    fc.property(fc.array(fc.tuple(item, change, fc.nat(3)), { minLength: 1, maxLength: 8 }), (parts) => {
      const html = parts
        .map(([{ text, isLink, bold, padded }, , ends], id) => {
          const inner = (bold ? `<b>${text}</b>` : text).replaceAll('&', '&amp;');
          const link = `<a id=${id} href="https://a.example/${id}">${inner}${padded ? ' ' : ''}</a>`;
          return (isLink ? link : inner) + (ends === 0 ? '</p><p>' : isLink && padded ? '' : ' ');
        })
        .join('');
      const typed = parts
        .map(([old, now, ends], id) => ({ ...old, ...now, id, ends, text: now.text ?? old.text }))
        .filter(({ drop }) => drop !== 3)
        .toSorted((a, b) => (a.order ?? a.id) - (b.order ?? b.id));
      const wording = typed
        .map(({ text, isLink, id, ends, breaks }) => {
          const escaped = text.replace(/[[\]\\]/g, '\\$&');
          return (
            (isLink ? `[${escaped}](https://a.example/${id})` : escaped) +
            (ends === 0 || breaks === 2 ? '\n' : ' ')
          );
        })
        .join('');
      const result = rewordOrExplain(`<p>${html}</p>`, wording);
      const wanted = typed.flatMap(({ text, isLink, id }) =>
        isLink ? { label: text, target: `https://a.example/${id}` } : [],
      );
      const isLost = wanted.length < parts.filter(([{ isLink }]) => isLink).length;
      made[result.problem ? 'problems' : 'edits']++;
      if (result.html === undefined) return isLost && result.problem.includes('would be lost');
      const links = linksIn(result.html.replaceAll('[', '⟦')).map(({ label, target }) => ({
        label: label.replaceAll('⟦', '[').replace(/\s+/g, ' ').trim(),
        target,
      }));
      expect(links).toEqual(wanted);
      return !isLost || linkWarning({ html }, { html: result.html }) !== undefined;
    }),
    { seed: 15, numRuns: 1000 },
  );
  expect(made.edits).toBeGreaterThan(800);
});

test('a long target around many lines is not repeated without end', () => {
  const html = `<a href="https://a.example/${'x'.repeat(60_000)}">${'<p>40</p>'.repeat(500)}</a>`;
  expect(wordingOf(html, { exact: true }).length).toBeLessThan(3 * html.length);
  expect(rewordOrExplain(html, wordingOf(html).replace(/40$/, '30')).html).toBe(
    html.replace('40</p></a>', '30</p></a>'),
  );
});
