import {
  ABOUT_THE_DRAFT,
  CONTACT_LABEL,
  DEPARTMENT,
  ICON,
  JAPANESE_SIGNATURE,
  JOINING_WORD,
  KIND_OF_COMPANY,
  LEGAL_FORM,
  LETTERS_AFTER_NAME,
  NICKNAMES,
  REMARK,
  ROLE,
  SIGNATURE_EXTRA,
  SPECIALITY,
  STREET,
  TRADE,
} from './signature-words.ts';

export interface Sender {
  name: string;
  address: string;
}

const PRONOUNS = /\(?\b(?:s?he|they) ?\/ ?(?:h(?:er|im)|them)(?: ?\/ ?(?:hers|his|theirs))?\)?/gi;
const PHONE = /\+?\(?\d(?:[ ()./-]{0,3}\d){6,15}(?:,? ?(?:x|ext\.?) ?\d{1,5})?/gi;
const SITE = /^(?:(?:https?:\/\/|www\.)\S+|[\w.-]+\.(?:com|org|net|io|co|example)\b\S*)$/iu;
const PROFILE =
  /^(?:[\w-]+\.)*(?:linkedin|twitter|x|facebook|instagram|youtube|github|xing|calendly|cal)\.com\//i;
const POSTCODE = /\b(?:[A-Z]{2} \d{5}(?:-\d{4})?|[A-Z]{1,2}\d[A-Z\d]? \d[A-Z]{2}|[A-Z]\d[A-Z] \d[A-Z]\d)$/;
const FOREIGN_STREET =
  /^(?:[\p{L}-]+ ?(?:straße|strasse|str\.?|weg|platz|allee|gatan|straat|gracht) \d+\w?|\d+,? (?:rue|avenue|boulevard)(?: (?:de|du|des|la))* [\p{L}'’-]+)$/iu;
const UNIT = /^(?:(?:suite|ste|floor|level|unit|po box) #?\d+\w?|\d+(?:st|nd|rd|th) floor)$/i;

export const wordsOf = (line: string): string[] =>
  line
    .split(/[\s|•·,:()<>*–—]+/)
    .map((word) => word.replace(/^[-/~]+|[-.]+$/g, ''))
    .filter((word) => word && word !== '&');

export const isProperName = (words: string[]): boolean =>
  words.every((word) => /^\p{Lu}[\p{L}'’-]*$/u.test(word) && !REMARK.test(word));

const plain = (text: string): string =>
  text
    .normalize('NFKD')
    .toLowerCase()
    .replace(/[^\p{L}\d]/gu, '');

const namesOf = ({ name, address }: Sender): string[] =>
  (`${name} ${address.split('@')[0]}`.match(/[\p{L}\p{M}]+/gu) ?? []).map(plain);

function isNamePart(word: string, sender: Sender): boolean {
  const initials = sender.name.match(/(?<!\p{L})\p{L}/gu)?.join('') ?? '';
  return namesOf(sender).includes(plain(word)) || word === initials || word === initials[0];
}

export function isOwnName(text: string, sender: Sender): boolean {
  const words = wordsOf(text).flatMap((word) => word.split(/[-'’]/));
  const names = words.filter(
    (word) => words.length === 1 || !(/^\p{Lu}$/u.test(word) || LETTERS_AFTER_NAME.test(word)),
  );
  return names.length > 0 && names.every((word) => isNamePart(word, sender) && !REMARK.test(word));
}

/** People also sign with a short form of their name, or the name that their address abbreviates. */
export function isSignedName(line: string, sender: Sender): boolean {
  const words = line.split(' ');
  const names = namesOf(sender);
  const [first = '', last = ''] = words.map(plain);
  const isShort = (name: string): boolean =>
    (first.length > 1 && name.startsWith(first)) ||
    (name.length > 2 && new RegExp(`^${name.slice(0, 3)}.?(?:e|y|ie)$`, 'u').test(first)) ||
    (Object.hasOwn(NICKNAMES, name) && NICKNAMES[name]!.test(first));
  const abbreviations = [first + last, first.charAt(0) + last, first + last.charAt(0)];
  return (
    isProperName(words) &&
    ((names.some(isShort) && words.slice(1).every((word) => isNamePart(word, sender))) ||
      // Without a display name, the surname cannot be known.
      (words.length === 2 && !sender.name && names.includes(first) && !readsLikeRemark(line)) ||
      (words.length === 2 && abbreviations.includes(plain(sender.address.split('@')[0] ?? ''))))
  );
}

/** Starts with the name in the sender's domain, or is too short for a verb: "Globex Ltd", not "Skip Globex Ltd". */
function isCompany(words: string[], sender: Sender): boolean {
  const labels = sender.address.split('@')[1]?.split('.').slice(0, -1).map(plain) ?? [];
  const named = words.findLastIndex((_word, at) => {
    const start = plain(words.slice(0, at + 1).join(''));
    return start.length > 1 && labels.some((label) => label.startsWith(start));
  });
  const rest = words.slice(named + 1);
  const isRegistered = LEGAL_FORM.test(rest.at(-1) ?? '') && rest.length <= 3 && isProperName(rest);
  const isStock = (word: string): boolean => LEGAL_FORM.test(word) || TRADE.test(word);
  if (named >= 0) return isRegistered || rest.every(isStock);
  return (
    words.length > 1 &&
    words.slice(1).every(isStock) &&
    KIND_OF_COMPANY.test(words.at(-1) ?? '') &&
    !readsLikeRemark(words[0] ?? '')
  );
}

function isTitle(words: string[], besideRole: boolean): boolean {
  // In "Head of X", X can only be a field of work, so that one word may be unknown.
  const subjectAt =
    words.at(-2) === 'of' &&
    (ROLE.test(words.at(-3) ?? '') || /^(?:department|university|school|faculty)$/i.test(words.at(-3) ?? ''))
      ? words.length - 1
      : -1;
  return words.every(
    (word, at) =>
      (subjectAt > 0 && at >= subjectAt - 2) ||
      ROLE.test(word) ||
      DEPARTMENT.test(word) ||
      (besideRole && SPECIALITY.test(word)) ||
      (JOINING_WORD.test(word) && at > 0 && at < words.length - 1),
  );
}

function isContact(part: string, sender: Sender): boolean {
  const isOwnMailbox = (word: string): boolean =>
    word.toLowerCase() === sender.address.toLowerCase() ||
    (word.includes('@') && /^(?:info|hello|contact|office)@/i.test(word)) ||
    (word.includes('@') && isOwnName(word.split('@')[0]?.replaceAll('.', ' ') ?? '', sender));
  // A page on someone else's site may be the link that the draft should have.
  const isOwnSite = (word: string): boolean =>
    SITE.test(word) &&
    (!/\/./.test(word) ||
      PROFILE.test(word) ||
      word.split('/')[0]!.endsWith(sender.address.split('@')[1] ?? ''));
  return wordsOf(part.replace(/https?:\/\/(?:www\.)?/g, 'www.').replace(PHONE, ' ')).every(
    (word) => CONTACT_LABEL.test(word) || isOwnSite(word) || isOwnMailbox(word),
  );
}

let places: Set<string> | undefined;

/** Countries, and the cities that name a time zone. */
function isKnownPlace(part: string): boolean {
  if (!places) {
    const letters = Array.from('ABCDEFGHIJKLMNOPQRSTUVWXYZ');
    const countries = new Intl.DisplayNames('en', { type: 'region', fallback: 'none' });
    places = new Set(
      [
        ...letters.flatMap((first) => letters.flatMap((second) => countries.of(first + second) ?? [])),
        ...Intl.supportedValuesOf('timeZone').map((zone) => zone.slice(zone.lastIndexOf('/') + 1)),
        ...'UK USA England Scotland Wales Deutschland'.split(' '),
      ].map(plain),
    );
  }
  return places.has(plain(part));
}

function isStreet(part: string): boolean {
  const [number = '', ...name] = wordsOf(part);
  const isNumbered = /^(?:\d[\d-]*\w?|One)$/.test(number) && name.length <= 4;
  return (isNumbered && STREET.test(name.at(-1) ?? '')) || FOREIGN_STREET.test(part) || UNIT.test(part);
}

/** A town can have any name, so it counts only directly before a postcode, or as one word after it. */
function isTown(part: string, next = ''): boolean {
  const town = wordsOf(part.replace(POSTCODE, ''));
  const hasPostcode = POSTCODE.test(part) || POSTCODE.exec(next)?.index === 0;
  return (hasPostcode && town.length <= 3 && isProperName(town)) || /^\d{5} \p{Lu}[\p{L}-]+$/u.test(part);
}

/**
 * Whether every part of a line is the sender's name, a job title, their company, an address or a contact
 * detail. Only known words count, so a remark written in title case is not mistaken for a signature.
 */
export function isSignatureLine(line: string, sender: Sender): boolean {
  const text = line
    .replace(/<(?:https?|mailto|tel):[^\s<>]*>/g, '')
    .replace(/^for and on behalf of /i, '')
    .replace(PRONOUNS, '')
    .replace(ICON, '|');
  const besideRole = wordsOf(text).some((word) => ROLE.test(word));
  const parts = text.split(/[|,•·]| [-–—/@] | at /u).map((part) => part.replace(/^[\s*]+|[\s*]+$/g, ''));
  return (
    !wordsOf(text).some((word) => REMARK.test(word)) &&
    parts.every((part, at) => {
      const words = wordsOf(part);
      return (
        words.every((word) => LETTERS_AFTER_NAME.test(word) || LEGAL_FORM.test(word)) ||
        words.every((word) => JAPANESE_SIGNATURE.test(word) || isOwnName(word, sender)) ||
        SIGNATURE_EXTRA.test(words.join(' ').replace(/!$/, '')) ||
        isOwnName(part, sender) ||
        isTitle(words, besideRole) ||
        isCompany(words, sender) ||
        (besideRole &&
          text.includes(` at ${part}`) &&
          words.length === 1 &&
          isProperName(words) &&
          !readsLikeRemark(part)) ||
        isContact(part, sender) ||
        isStreet(part) ||
        isTown(part, parts[at + 1]) ||
        isKnownPlace(part)
      );
    })
  );
}

export const readsLikeRemark = (line: string): boolean =>
  line.includes('?') || ABOUT_THE_DRAFT.test(line) || wordsOf(line).some((word) => REMARK.test(word));

/** Whether a line gives a phone number, a mailbox, a site or a postcode. */
export const hasContactDetail = (line: string): boolean =>
  line.search(PHONE) >= 0 ||
  POSTCODE.test(line) ||
  /\w@\w/.test(line) ||
  line.split(/[\s<]/).some((word) => SITE.test(word));
