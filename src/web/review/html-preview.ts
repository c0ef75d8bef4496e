import sanitizeHtml, { type IOptions, type Tag } from 'sanitize-html';
import { preheaderOf } from '../../gate/content/html/preheader.ts';
import { declarationsOf } from '../../gate/content/html/style.ts';
import { markup } from '../markup/markup.ts';

/** The sanitiser's work grows with the square of the number of open tags. */
const MAX_TAGS = 6000;
/** In characters of `data:` URLs. One attached image may be drawn many times. */
const MAX_DRAWN = 4 * 1024 * 1024;
const TAGS =
  'a abbr address b big blockquote br caption center cite code col colgroup dd del div dl dt em font h1 h2 h3 h4 h5 h6 ' +
  'hr i img ins li mark ol p pre q s small span strike strong sub sup table tbody td tfoot th thead tr u ul';
const ATTRIBUTES =
  'align bgcolor border cellpadding cellspacing color colspan dir face height rowspan size style title valign width';
const PROPERTY =
  /^(?:color|background(?:-color)?|display|visibility|opacity|overflow|(?:max-|min-)?(?:width|height)|(?:font|text|margin|padding|border|line|letter|vertical|list-style|white)(?:-[a-z-]+)?)$/;
const DRAWABLE = /^data:image\/(?:png|gif|jpeg|webp);/i;
const HEAD =
  '<!doctype html><meta charset="utf-8">' +
  `<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; img-src data:">` +
  '<style>body{margin:16px;font:15px/1.5 system-ui,sans-serif;color:#000;background:#fff;overflow-wrap:anywhere}' +
  'a{color:#0b57d0;text-decoration:underline}img,table{max-width:100%}' +
  '#preheader{margin:-16px -16px 16px;padding:6px 16px;background:#f2f3f5;color:#5b636e;font-size:13px}' +
  'span[title^="Image"]{display:inline-block;padding:2px 6px;border:1px dashed #767676;color:#555;background:#fff;font:12px system-ui}</style>';

const OPTIONS: IOptions = {
  allowedTags: TAGS.split(' '),
  allowedAttributes: { '*': ATTRIBUTES.split(' '), img: ['src', 'alt'] },
  allowedSchemes: ['data'],
  nonTextTags: ['script', 'style', 'title', 'textarea', 'xmp'],
  parseStyleAttributes: false,
};

/**
 * A whole document for `<iframe sandbox srcdoc>`, in which nothing runs, loads or can be followed: opening an image or
 * a link would count as the recipient's doing. Nothing when the markup is too intricate to sanitise quickly.
 */
export function htmlPreview(
  html: string,
  attached: ReadonlyMap<string, string> = new Map(),
): string | undefined {
  if (html.split('<', MAX_TAGS + 1).length > MAX_TAGS) return undefined;
  const preheader = preheaderOf(html);
  const above = markup`${preheader && markup`<p id="preheader"><b>Preheader</b> ${preheader}</p>`}`.html;
  return (
    HEAD +
    above +
    sanitizeHtml(html, { ...OPTIONS, transformTags: { '*': withImages(attached) } }).replace(
      /<img title="Image not loaded[^>]*>/g,
      placeholder,
    )
  );
}

/** Draws each image that `attached` has under its `src`. */
function withImages(attached: ReadonlyMap<string, string>): typeof transform {
  let left = MAX_DRAWN;
  return (tagName, attribs) => {
    const src = attached.get(attribs['src'] ?? '');
    if (!src || !DRAWABLE.test(src) || src.length > left) return transform(tagName, attribs);
    left -= src.length;
    return transform(tagName, { ...attribs, src });
  };
}

/** `tag` is the sanitiser's own output, so its values are escaped already. */
function placeholder(tag: string): string {
  const [, title = '', alt = ''] = /title="([^"]*)"(?: alt="([^"]*)")?/.exec(tag) ?? [];
  return `<span title="${title}">${alt || 'image'}</span>`;
}

function transform(tagName: string, { style = '', href, src = '', ...others }: Tag['attribs']): Tag {
  if (tagName === 'img' && !DRAWABLE.test(src))
    return {
      tagName,
      attribs: { title: `Image not loaded: ${src.slice(0, 500)}`, alt: others['alt'] ?? '' },
    };
  const safe = declarationsOf(style)
    .filter(([property, value]) => PROPERTY.test(property) && isPlainValue(value))
    .map(([property, value]) => `${property}:${value}`);
  const attribs = {
    ...others,
    ...(tagName === 'img' && { src }),
    ...(href && { title: href }),
    style: safe.join(';'),
  };
  return {
    tagName: /^(?:body|section|article|header|footer|main)$/.test(tagName) ? 'div' : tagName,
    attribs,
  };
}

/** No function but a colour's, and no escape that could spell one. */
function isPlainValue(value: string): boolean {
  return /^[\w\s#%.,'"/-]*$/.test(value.replace(/\b(?:rgb|hsl)a?\([\d\s.,%/]*\)/gi, ''));
}
