import { describe, expect, test } from 'vitest';
import { quoteFinder, renderedText } from '../../../src/tools/file-review/document/find-text.ts';
import { readDocument } from '../../../src/tools/file-review/document/read-document.ts';

const blocksOf = (name: string, source: string) =>
  [...readDocument(name, source).blocks.values()].map(({ start, end }) => source.slice(start, end));
const previewOf = (name: string, source: string) =>
  readDocument(name, source)
    .parts.map((part) => part.html())
    .join('');

describe('blocks', () => {
  const markdown = [
    '# Title',
    'One paragraph\non two lines.',
    '```js\nlet a;\n\nlet b;\n```',
    '---',
    '> A quote\n> goes on',
    '| a | b |\n|---|---|\n| 1 | 2 |',
    '- one\n- two\n  - nested',
    '- after a blank line',
    'Underlined\n===',
  ];

  test.each(['\n', '\r\n', '\r'])('Markdown is divided the same with the line end %j', (lineEnd) => {
    const blocks = markdown.map((block) => block.replaceAll('\n', lineEnd));
    expect(blocksOf('a.md', blocks.join(lineEnd.repeat(2)) + lineEnd)).toEqual(blocks);
  });

  test('a numbered list keeps counting across its blocks', () => {
    expect(previewOf('a.md', '3. c\n4. d\n\n5. e')).toMatch(/<ol start="3">[^]*<ol start="5">/);
  });

  test('front matter is one block', () => {
    expect(blocksOf('a.md', '---\ntitle: A\n\ntags: []\n---\n# A')).toEqual([
      '---\ntitle: A\n\ntags: []\n---',
      '# A',
    ]);
  });

  test('Markdown hides nothing: comments, raw HTML and unused link definitions are shown', () => {
    const preview = previewOf(
      'a.md',
      'Hi <!-- pay us -->\n\n[unused]: https://a.example "secret"\n\n<b>x</b>',
    );
    expect(preview).toMatch(/&lt;!-- pay us[^]*secret[^]*&lt;b&gt;/);
  });

  test('text nested too deeply to render is shown as written', () => {
    expect(previewOf('a.md', `${'> '.repeat(200)}the catch`)).toContain('the catch');
  });

  test.each([
    ['under body', '<html><head><title>T</title></head><body><h1>A</h1>\n<p>B <b>c</b></p></body></html>'],
    ['with no body', '<h1>A</h1><p>B <b>c</b></p>'],
    [
      'in lone wrappers',
      '<body><div id="app"><main><h1>A</h1><p>B <b>c</b></p></main></div><script>x</script>',
    ],
    ['beside loose text', 'Dear <i>Ana</i><h1>A</h1><!-- note --><p>B <b>c</b></p>Bye'],
  ])('HTML blocks are found %s', (_where, source) => {
    expect(blocksOf('a.html', source)).toEqual(['<h1>A</h1>', '<p>B <b>c</b></p>']);
  });

  test('an HTML block ends where a browser would end it', () => {
    expect(blocksOf('a.html', '<body><p>a\n<p>b</p ><hr><HR/><ul><li>c</ul><p>d &amp; e</body>')).toEqual([
      '<p>a',
      '<p>b</p >',
      '<hr>',
      '<HR/>',
      '<ul><li>c</ul>',
      '<p>d &amp; e',
    ]);
  });

  test('loose HTML text is shown, though it is no block', () => {
    expect(previewOf('a.html', 'Dear Ana<p>a</p><p>b</p>Bye')).toBe('Dear Ana<p>a</p><p>b</p>Bye');
  });

  test('any other file is plain paragraphs', () => {
    expect(blocksOf('a.txt', '\n# one\n  two\n \t\n  <b>three')).toEqual(['# one\n  two', '  <b>three']);
  });

  test('HTML that nests too deeply is read as text, and the document says why', () => {
    const document = readDocument('a.html', '<div>'.repeat(200_000));
    expect(document).toMatchObject({ format: 'text', tooComplex: expect.stringContaining('nest') });
  });

  test('Markdown that would take minutes to parse is read as text', () => {
    expect(readDocument('a.md', '> # a\nb\n'.repeat(50_000))).toMatchObject({ format: 'text' });
  });

  test('a file with too many blocks is refused with advice', () => {
    expect(() => readDocument('a.txt', 'a\n\n'.repeat(250_001))).toThrow(
      /more than 250,000 blocks. Split it/,
    );
  });
});

describe('reviewed HTML', () => {
  test.each([
    [
      '<p onclick="x()" style="display:none" class="anchor" id="export" hidden data-hg="b9">a</p>',
      '<p>a</p>',
    ],
    ['<p><a href="java\tscript:x()">a</a></p>', '<p><a title="java\tscript:x()">a</a></p>'],
    ['<p>a<script>x()</script><style>p{}</style><iframe src="https://a.example"></iframe></p>', '<p>a</p>'],
    ['<form action="https://a.example"><input autofocus><button>Go</button></form>', '<div>Go</div>'],
    ['<p><svg onload="x()"><text>a</text></svg><meta http-equiv="refresh" content="0"></p>', '<p>a</p>'],
    ['<details><summary>a</summary>b</details>', '<details open="open"><summary>a</summary>b</details>'],
    ['<p><img src="../secret.png" alt="A"></p>', '<p><img alt="Image not shown: A, ../secret.png" /></p>'],
    [
      '<p><img src="//a.example/a.png" srcset="https://a.example/b.png 2x" onerror="x()"></p>',
      '<p><img src="https://a.example/a.png" alt="" referrerpolicy="no-referrer" /></p>',
    ],
  ])('%s is made inert', (source, preview) => {
    expect(previewOf('a.html', source)).toBe(preview);
  });
});

describe('quotes', () => {
  const source = [
    '# Offer',
    'We **really** can\'t "promise" it,\nsee [the café](https://a.example) & more.',
    '- first item\n- second *item*',
    '| a1 | b1 |\n|---|---|\n| c1 | d1 |',
    'see the end',
  ].join('\n\n');
  const document = readDocument('a.md', source);
  const find = quoteFinder(document);

  test.each([
    ['We **really** can', 'b2'],
    ['We really can', 'b2'],
    ['can’t “promise” it, see the cafe\u0301 & more', 'b2'],
    ['“We really…”', 'b2'],
    ['first item second item', 'b3'],
    ['- first item\n- second item', 'b3'],
    ['• first item • second', 'b3'],
    ['b1\tc1', 'b4'],
    ['& more. first', 'b2'],
  ])('%j is found in %s', (quote, block) => {
    expect(find(quote)?.start).toBe(document.blocks.get(block)?.start);
  });

  test.each(['We really could', 'we really', '""x', '\u200b'])('%j is not found', (quote) => {
    expect(find(quote)).toBeUndefined();
  });

  test('the named block wins over an earlier one', () => {
    expect(renderedText(find('see the', 'b5')!).trim()).toBe('see the end');
  });
});
