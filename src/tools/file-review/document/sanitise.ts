import sanitizeHtml, { type IOptions, type Tag } from 'sanitize-html';
import { linkAttributes } from '../page/as-written.ts';

// The page's layout uses these tags, so reviewed markup must not be able to close them.
const AS_DIV = 'article aside center dialog fieldset footer form header hgroup main nav section'.split(' ');
const KEPT =
  'a abbr address b bdi blockquote br caption cite code dd del details dfn div dl dt em figcaption figure h1 h2 h3 ' +
  'h4 h5 h6 hr i img ins kbd li mark ol p pre q s samp small span strike strong sub summary sup table tbody td ' +
  'tfoot th thead time tr u ul var wbr';

const OPTIONS: IOptions = {
  allowedTags: KEPT.split(' '),
  allowedAttributes: {
    a: ['href', 'title', 'target', 'rel'],
    img: ['src', 'alt', 'width', 'height', 'referrerpolicy'],
    ol: ['start', 'reversed'],
    td: ['colspan', 'rowspan', 'align'],
    th: ['colspan', 'rowspan', 'align', 'scope'],
    details: ['open'],
  },
  allowedSchemes: ['https', 'http', 'mailto'],
  allowedSchemesByTag: { img: ['https', 'data'] },
  allowProtocolRelative: false,
  nonTextTags: ['script', 'style', 'title', 'textarea', 'iframe', 'xmp'],
  transformTags: {
    ...Object.fromEntries(AS_DIV.map((name) => [name, 'div'])),
    a: (tagName, { href = '' }) => ({ tagName, attribs: linkAttributes(href) }),
    details: (tagName) => ({ tagName, attribs: { open: 'open' } }),
    img: image,
  },
};

/** Markup with nothing that can run, style, hide or pose as part of the page. */
export function sanitise(html: string): string {
  return sanitizeHtml(html, OPTIONS).trim();
}

function image(tagName: string, { src = '', alt = '', width, height }: Tag['attribs']): Tag {
  // On a page opened from disk, "//host/x" would name a file share.
  const address = src.trim().replace(/^\/\//, 'https://');
  if (!/^(https:\/\/|data:image\/)/i.test(address)) {
    return {
      tagName,
      attribs: { alt: `Image not shown: ${[alt, src.slice(0, 200)].filter(Boolean).join(', ')}` },
    };
  }
  const size = { ...(width && { width }), ...(height && { height }) };
  return { tagName, attribs: { src: address, alt, ...size, referrerpolicy: 'no-referrer' } };
}
