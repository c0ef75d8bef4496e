/** Link scanners, which replace each link with one of their own. */
const SCANNER =
  '(?:safelinks|urldefense|mimecast|linkprotect|secure-web\\.cisco|protection\\.sophos|trendmicro|checkpoint|avanan|clicktime|trustwave|fireeye)';
/** A scanner's link, with the lines that it was wrapped over. */
const SCANNED_LINK = new RegExp(
  `https?://[\\w.-]{0,60}${SCANNER}[\\w.-]*/[^\\s<>]*(?:\\n(?:[^\\s<>]{0,200}(?:%[\\dA-F]{2}|[&=])[^\\s<>]*|[^\\s<>]{30,}))*`,
  'gi',
);
/** A mail program that turns HTML into text puts each link's target after it, in angle brackets. */
const TARGET = /<\n?((?:https?:|mailto:|tel:|[^\s<>@]{1,100}@[^\s<>?]{1,100}\?)[^ <>]{0,5000})>/gi;
/** Mail programs link phone numbers and postal addresses by themselves. */
const SELF_MADE = /^(?:tel:|https?:\/\/(?:www\.google\.com\/maps|maps\.(?:google|apple)\.com))/i;
/** In a mail that we sent, only our own buttons put a link on a line with no fence. */
const BUTTON_LINK = /^(?:https?:\/\/|mailto:)\S+$/gm;

/** The link that a scanner replaced, or an empty string if its own link does not tell. */
function originalOf(link: string): string {
  const proofpoint2 = /\/v2\/url\?u=([^&]+)/.exec(link)?.[1]?.replaceAll('-', '%').replaceAll('_', '/');
  const encoded = proofpoint2 ?? /[?&/=](https?%3A[^&]+)/i.exec(link)?.[1];
  if (encoded) return new URLSearchParams(`link=${encoded.replaceAll('+', '%2B')}`).get('link') ?? '';
  return /\/v3\/__(.+?)__;/.exec(link)?.[1] ?? '';
}

/** Replaces matches that may span lines, and keeps the number of lines. */
const replaceWrapped = (text: string, pattern: RegExp, replace: (whole: string) => string): string =>
  text.replace(pattern, (found) => replace(found.replaceAll('\n', '')) + found.replace(/[^\n]/g, ''));

const escaped = (character: string): string => character.replace(/[^\w]/, '\\$&');

/**
 * Undoes what mail programs and scanners do to links, and removes our own buttons' links, which only one part of
 * our mail spells out. A link that `sent` does not hold stays, so that it counts as a change. Lines keep their numbers.
 */
export function withPlainLinks(text: string, sent: string): string {
  const wordsSent = new Set(sent.split(/[\s<>()[\]"']+/).map(bare));
  const isSent = (target: string): boolean =>
    SELF_MADE.test(target) || /^(?!http).*@.*\?/.test(target) || wordsSent.has(bare(target));

  const unscanned = replaceWrapped(text, SCANNED_LINK, (link) =>
    sent.includes(link) ? link : originalOf(link),
  );
  const untargeted = replaceWrapped(unscanned, TARGET, (target) =>
    isSent(target.slice(1, -1)) ? '' : target,
  );
  return [...new Set(sent.match(BUTTON_LINK))].reduce(
    (rest, link) => replaceWrapped(rest, new RegExp(Array.from(link, escaped).join('\\n?'), 'g'), () => ''),
    untargeted,
  );
}

/** A link without the scheme and final slash that a mail program adds, or the punctuation after it. */
const bare = (link: string): string =>
  link.replace(/^(?:https?:\/\/|mailto:)/i, '').replace(/(?<![/.,;:!?])[/.,;:!?]+$/, '');
