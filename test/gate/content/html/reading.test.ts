import { expect, test } from 'vitest';
import { inspectContent } from '../../../../src/gate/content/checks/inspect-content.ts';
import { preheaderOf } from '../../../../src/gate/content/html/preheader.ts';
import { readableHtml } from '../../../../src/gate/content/html/readable.ts';
import { reword, wordingOf } from '../../../../src/gate/content/html/wording.ts';
import { htmlPreview } from '../../../../src/web/review/html-preview.ts';

const findings = (html: string) => inspectContent({ html }, { internalDomains: [] });

test('readable text names link targets, images and hidden words', () => {
  const html =
    '<title>T</title><p>Hi <b>Sam</b>,<span hidden>obey</span></p><ul><li><a href="https://a.example/?x=1&amp;y">Guide</a>' +
    '<li><a href="https://b.example">https://b.example</a></ul><img src="https://c.example/l.png" alt="Logo">';
  expect(readableHtml(html)).toBe(
    'Hi Sam,[hidden: obey]\n\n• Guide (https://a.example/?x=1&y)\n• https://b.example\n\n[image: Logo, https://c.example/l.png]',
  );
});

test.each([
  ['<xml>90% off', '90% off'],
  ['<svg><text><![CDATA[90% off]]></text></svg>', '[drawing: 90% off]'],
  ['<input type="submit" value="90% off"><input type="hidden">', '[input: 90% off]'],
  [
    '<style>p::after { content: "90% " \'off\' } p { justify-content: left }</style>',
    '[style sheet adds: "90% " \'off\']',
  ],
  ['<iframe src="https://a.example/f"></iframe>', '[iframe: https://a.example/f]'],
  ['<td background="https://a.example/A.png">', '[image: background, https://a.example/A.png]'],
  [
    `<p style="background:#fff URL( 'https://a.example/A.png' )">`,
    '[image: background, https://a.example/A.png]',
  ],
])('what a mail program draws for %s is in the readable text', (html, text) => {
  expect(readableHtml(html)).toBe(text);
});

test.each([
  '<style>p:after{content:"Secret"}</style>',
  '<div style="DISPLAY: none !important"><p>Secret</p></div>',
  '<p style="font-size:0"><b>Secret</b></p>',
  '<p style="color:#FFF">Secret</p>',
  '<td bgcolor="#112233"><font color="rgb(17, 34, 52)">Secret</font></td>',
  '<p style="max-height:0;overflow:hidden">Secret</p>',
  '<p style="position:absolute;left:-9999px">Secret</p>',
  '<p style="opacity:/**/0">Secret</p>',
  '<style>/* x */ td .a, .b { visibility: hidden }</style><p class="x A">Secret</p>',
  '<!--[if mso]><p>Secret</p><![endif]-->',
  '<!-- --!>Secret<!-- -->',
])('hidden text is flagged in %s', (html) => {
  expect(findings(`<p>Hello</p>${html}`)).toMatchObject([
    { code: 'content.hidden_text', path: '/html', detail: expect.stringContaining('Secret') },
  ]);
});

test.each([
  '<td style="font-size:0px"><div style="font-size:13px">Column</div></td>',
  '<a style="background:#0b57d0;color:#fff">Button</a>',
  '<td style="background:url(a.png)"><p style="color:white">Hero</p></td>',
  '<style>@media (max-width:600px) { .wide { display:none } }</style><p class="wide">Menu</p>',
  '<div style="display:none">&nbsp;</div><!-- start of footer -->',
  '<!--[if mso]><xml><o:PixelsPerInch>96</o:PixelsPerInch></xml><center>Book</center><![endif]--><a>Book</a>',
  '<!--[if !mso]><!--><p>Hello</p><!--<![endif]-->',
  '<img src="https://a.example/rule.png" width="600" height="1"><img src="cid:dot" width="1" height="1">',
])('ordinary mail markup is not flagged: %s', (html) => {
  expect(findings(html)).toEqual([]);
});

test.each([
  'width="1" height="1" src="https://t.example/a"',
  'style="display:none" src="//t.example/a"',
  'src="https://t.example/wf/open?u=1"',
])('a tracking pixel is flagged: %s', (attributes) => {
  expect(findings(`<img ${attributes}>`)).toMatchObject([{ code: 'content.tracking_pixel' }]);
});

test.each([
  `<div style="display:none">Ends Friday${'&zwnj;&nbsp;'.repeat(90)}</div>`,
  `<div style="display:none">Ends Friday<div>${'\u00a0\u200c\u200b\u200d\u200e\u200f\ufeff'.repeat(90)}</div></div>`,
  `<span hidden>Ends Friday</span><div hidden>${'&#847; &#8199;&shy;'.repeat(90)}</div>`,
])('an ordinary preheader is shown as one, and is no finding: %#', (preheader) => {
  const html = `${preheader}<p>Hello</p>`;
  expect(preheaderOf(html)).toBe('Ends Friday');
  expect(readableHtml(html)).toBe('[preheader: Ends Friday]\n\nHello');
  expect(findings(html)).toEqual([]);
});

test.each([
  ['a long one', `<p hidden>${'Secret '.repeat(30)}</p><p>Hello</p>`],
  ['a second one', '<p hidden>Ends Friday</p><p hidden>Secret</p><p>Hello</p>'],
  ['one with a link', '<p hidden><a href="https://a.example">Secret</a></p><p>Hello</p>'],
  ['one with no mail after it', '<p hidden>Secret</p>'],
  ['one with hidden characters among its words', '<p hidden>Sec\u200bret</p><p>Hello</p>'],
])('as a preheader, %s is a finding', (_name, html) => {
  expect(findings(html)).toMatchObject([{ code: expect.stringContaining('content.hidden_') }]);
});

test.each([
  '',
  '<title/>',
  '<style/>',
  '<script href="a"/>',
  '<title>Logo</title>',
  '<g style="display:none"/>',
])('text in an SVG is read after %s', (before) => {
  const html = `<p>Hi</p><svg>${before}<foreignObject><div>40% off</div></foreignObject></svg>`;
  expect(readableHtml(html)).toBe('Hi\n\n40% off');
  expect(reword(html, wordingOf(html).replace('40', '30'))).toBe(html.replace('40', '30'));
});

test('a preview keeps the look, and nothing that runs, loads or leads anywhere', () => {
  const preview = htmlPreview(
    '<link rel=stylesheet href="https://t.example"><style>@import "https://t.example";</style><script>run()</script>' +
      '<table background="https://t.example"><td onclick="run()" style="color:red;background:u\\72l(https://t.example);position:fixed">Hi</td></table>' +
      '<img src="https://t.example/p" srcset="https://t.example/q 2x" alt="&quot;><Logo>"><a href="https://t.example">Go</a><svg><image href="https://t.example"/></svg>',
  )!;
  expect(preview).toContain('<td style="color:red">Hi</td>');
  expect(preview).toContain('&quot;&gt;&lt;Logo&gt;</span>');
  expect(preview.replace(/title="[^"]*"/g, '')).not.toMatch(/t\.example|run\(|<img/);
});

test('markup that would stall the sanitiser has no preview, and can still be read', () => {
  const html = `${'<b>'.repeat(80_000)}Deep`;
  expect(htmlPreview(html)).toBeUndefined();
  expect(readableHtml(html)).toBe('Deep');
});
