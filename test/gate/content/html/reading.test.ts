import { expect, test } from 'vitest';
import { inspectContent } from '../../../../src/gate/content/checks/inspect-content.ts';
import { textHtmlMismatch } from '../../../../src/gate/content/html/bodies.ts';
import { readableHtml } from '../../../../src/gate/content/html/readable.ts';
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

test('editing only one of text and html gives a warning', () => {
  const draft = { subject: 'a', text: '40', html: '<p>40</p>' };
  expect(textHtmlMismatch(draft, { ...draft, text: '15' })).toMatch(/“text” was edited and “html” was not/);
  expect(textHtmlMismatch(draft, { ...draft, html: '<p>15</p>' })).toMatch(/“html” was edited/);
  expect(textHtmlMismatch(draft, { ...draft, text: '15', html: '<p>15</p>' })).toBeUndefined();
  expect(textHtmlMismatch(draft, { ...draft, subject: 'b' })).toBeUndefined();
  expect(textHtmlMismatch({ html: 'a', text: '' }, { html: 'b', text: '' })).toBeUndefined();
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
