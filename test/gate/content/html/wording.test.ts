import fc from 'fast-check';
import { expect, test } from 'vitest';
import { fields } from '../../../../src/gate/content/feedback/fields.ts';
import { readFields } from '../../../../src/gate/content/feedback/read-fields.ts';
import { reword, wordingOf } from '../../../../src/gate/content/html/wording.ts';

const seeded = { seed: 8, numRuns: 600 };
const MAIL =
  '<!DOCTYPE html><html><head><style>p { color: #333 }</style></head>\r\n<body>\r\n' +
  '<P class=lead>Hi&nbsp;Sam,</P>\r\n<p>Caf&eacute;   owners get <b>40% off</b>.\r\n  See <a href="https://example.com/?a=1&amp;b=40">our guide</a>.</p>' +
  '<p>Ana<br/>Acme &amp; Co</p></body></html>';
const edit = (html: string, was: string, now: string) =>
  reword(
    html,
    wordingOf(html).replace(was, () => now),
  );

test('an HTML body gives its wording to edit, and its whole source to read', () => {
  expect(fields({ html: MAIL })).toMatchObject([
    {
      html: 'wording',
      locked: false,
      value:
        'Hi Sam,\n\nCafé owners get 40% off. See [our guide](https://example.com/?a=1&b=40).\n\nAna\nAcme & Co',
    },
    { html: 'source', locked: true, value: MAIL },
  ]);
  expect(fields({ html: MAIL }, { locked: ['/html'] }).every(({ locked }) => locked)).toBe(true);
  expect(fields({ html: '<img src="cid:a">' })).toMatchObject([{ html: 'source' }]);
});

test('a form changes the words and no other byte, however the wording is split', () => {
  for (const maxLength of [20, Infinity]) {
    const values = Object.fromEntries(
      fields({ html: MAIL }, { maxLength }).map(({ id, value }) => [
        id,
        value.replace('40%', '15%').replaceAll('\n', '\r\n').trim(),
      ]),
    );
    expect(readFields({ html: MAIL }, values, { maxLength }).content).toEqual({
      html: MAIL.replace('40%', '15%'),
    });
  }
});

test.each([
  ['typed markup stays text', '<p>a</p>', 'a', '<b>&amp;', '<p>&lt;b&gt;&amp;amp;</p>'],
  [
    'each word stays in its own tags',
    '<p>Read <a>it</a> now</p>',
    'Read it now',
    'See this today',
    '<p>See <a>this</a> today</p>',
  ],
  ['words after a link stay outside it', '<p>See <a>it</a></p>', 'it', 'it now', '<p>See <a>it</a> now</p>'],
  [
    'words before a link stay outside it',
    '<p><a>It</a> helps</p>',
    'It',
    'Yes. It',
    '<p>Yes. <a>It</a> helps</p>',
  ],
  ["a button's label can grow", '<td><a>Book</a></td>', 'Book', 'Book now', '<td><a>Book now</a></td>'],
  [
    'a new paragraph follows a link',
    '<p><a>Book</a></p>',
    'Book',
    'Book\n\nPS',
    '<p><a>Book</a><br><br>PS</p>',
  ],
  ['a new first line leads', '<p>Body</p>', 'Body', 'Hi,\nBody', '<p>Hi,<br>Body</p>'],
  ['joined lines are joined', '<p>One two</p><p>three</p>', '\n\n', ' ', '<p>One two three</p><p></p>'],
  [
    'an edited line keeps its element when the one above goes',
    '<h1>Big news</h1><p>We cut prices</p>',
    'Big news\n\nWe cut',
    'We hold',
    '<h1></h1><p>We hold prices</p>',
  ],
  [
    'new words never become hidden',
    '<p>Hi</p><p hidden>Secret</p><p>Old</p>',
    'Secret\n\nOld',
    'New',
    '<p>Hi</p><p hidden></p><p>New</p>',
  ],
  ['a bare < never starts a tag', '<p>a < b</p>', '< b', '<b', '<p>a &lt;b</p>'],
  ['a bare & never starts an entity', '<p>R& D</p>', ' D', 'amp;', '<p>R&amp;amp;</p>'],
])('%s', (_name, html, was, now, edited) => {
  expect(edit(html, was, now)).toBe(edited);
});

const TAGS = [
  '<p>',
  '</p>',
  '<b>',
  '</b>',
  '<a name="x>y">',
  '</a>',
  '<BR>',
  '<td>',
  '<img src=x>',
  '<!-- c -->',
  '<span hidden>',
  '</span>',
  '<style>a{}</style>',
];
const TEXTS = [
  'Sam',
  '40',
  ' ',
  '\r\n',
  '&amp;',
  '&nbsp;',
  '&copy',
  '&#x1F600;',
  '&fjlig;',
  '😀',
  '< ',
  '& ',
  'amp;',
  '>',
];
const page = fc.array(fc.constantFrom(...TAGS, ...TEXTS), { maxLength: 25, size: 'max' });
const typing = fc.array(fc.constantFrom('x', 'b', ' ', '\n', '<', '&', '>', '/', 'lt;', '<i>', '😀'), {
  maxLength: 6,
});

test('whatever is typed, the tags stay and the words are those that were typed', () => {
  const words = (text: string) => text.split(/\s+|\[preheader\]/).join('');
  const tags = (html: string) => html.match(/<(?!br>)[a-z/!](?:"[^"]*"|[^>])*>/gi) ?? [];
  fc.assert(
    fc.property(page, fc.nat(), fc.nat(12), typing, (parts, at, length, typed) => {
      const html = `Hi ${parts.join('')}`;
      const characters = Array.from(wordingOf(html));
      const wording = characters.toSpliced(at % (characters.length + 1), length, ...typed).join('');
      const edited = reword(html, wording)!;
      expect(tags(edited)).toEqual(tags(html));
      expect(words(wordingOf(edited))).toBe(words(wording));
    }),
    seeded,
  );
});

test('untouched wording gives the same bytes, even in broken markup', () => {
  const broken = fc.array(
    fc.constantFrom(
      ...TAGS,
      ...TEXTS,
      '<',
      '</',
      '<!--',
      '<a href="',
      '&#',
      '<title>',
      '<a href="(x) y">',
      '<img alt="[a]" title=b>',
      '<!--[if mso]>',
      '<![endif]-->',
      '[',
      ']',
      '(',
      ')',
      '\\',
      '[image: a]',
      '[tooltip]',
    ),
  );
  fc.assert(
    fc.property(broken, (parts) => {
      expect(reword(parts.join(''), wordingOf(parts.join('')))).toBe(parts.join(''));
    }),
    seeded,
  );
});

test('a long rewrite puts no new words into a hidden element', () => {
  const lines = (word: string) => Array.from({ length: 60 }, (_, index) => `${word}${index}`);
  const html = `Hi<p hidden>Secret</p>${lines('old').join('<br>')}`;
  expect(reword(html, `Hi\n${lines('new').join('\n')}`)).toBe(`Hi<p hidden></p>${lines('new').join('<br>')}`);
});
