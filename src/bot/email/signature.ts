import { isCourtesy } from '../phrases/approval.ts';
import { boilerplateLength } from './boilerplate.ts';

export interface Sender {
  name: string;
  address: string;
}

const oneOf = (words: string): RegExp => new RegExp(`^(?:${words.trim().split(/\s+/).join('|')})$`, 'iu');

/** A line of a signature names a role, a company or a place, or else gives a way to get in touch. */
const SIGNATURE_WORD = oneOf(`
  ceo cto cfo coo cmo vp svp president founder co-founder owner partner director manager head lead chief officer
  senior junior principal associate assistant executive counsel attorney solicitor engineer analyst consultant
  specialist coordinator editor designer advis[eo]r representative professor account accounts sales marketing
  legal finance operations product communications compliance department team office engineering customer success
  geschäftsführer(?:in)? leiter(?:in)? vertrieb directeur directrice responsable gerente
  ltd limited inc llc llp plc corp corporation company group gmbh ag bv ab sarl sas pty university
  street st road rd avenue ave lane boulevard blvd suite floor square \\p{L}*(?:straße|strasse) rue usa uk
  tel telefon phone mobile mobil cell fax direct email e-mail web website linkedin twitter instagram facebook
  pronouns s?he/h(?:er|im)(?:/h(?:ers|is))? they/them`);
const JOINING_WORD = oneOf('of and for at the de du la für und von van der ext [tmewfpod]');
const CONTACT = /^(?:\S+@\S+\.\p{L}+|(?:https?:\/\/|www\.)\S+|[\w-]+\.(?:com|org|net|io|co|example)\S*)$/iu;
const PHONE_OR_POSTCODE =
  /\d(?:[ ().-]{0,2}\d){6}|\b[A-Z]{2} \d{5}\b|\b[A-Z]{1,2}\d[A-Z\d]? \d[A-Z]{2}\b|^\d{5} \p{Lu}/u;

/** No name or job title holds these, so a line with one of them is a remark in capitals. */
const REMARK = oneOf(`
  p\\.?p?\\.?s nb note not no never don't if unless until once when after before first only but except without pending
  subject provided assuming conditional(?:ly)? awaiting wait hold stop must should need(?:s|ed)? please ask check call cc bcc
  change fix remove add drop send use make see to is are wrong draft later tomorrow maybe perhaps
  (?:mon|tues|wednes|thurs|fri)day ok okay confirms? agrees?
  approv\\p{L}* reject\\p{L}* sign-?off required review outstanding missing excluding though however also still yet
  blocker major minor nit nicht nur aber wenn`);

const wordsOf = (line: string): string[] =>
  line
    .replace(/<(?:https?|mailto|tel):[^\s<>]*>/g, '')
    .split(/[\s|•·,:()<>*–—]+/)
    .map((word) => word.replace(/^[-/~]+|[-.]+$/g, ''))
    .filter((word) => word && word !== '&');

const isProperName = (words: string[]): boolean =>
  words.every((word) => /^\p{Lu}[\p{L}'’-]*$/u.test(word) && !REMARK.test(word));

function isNamePart(word: string, sender: Sender): boolean {
  const parts: string[] =
    `${sender.name} ${sender.address.split('@')[0]}`.toLowerCase().match(/\p{L}+/gu) ?? [];
  const initials = sender.name.match(/(?<!\p{L})\p{L}/gu)?.join('') ?? '';
  return parts.includes(word.toLowerCase()) || word === initials || word === initials[0];
}

function isOwnName(text: string, sender: Sender): boolean {
  const words = wordsOf(text).flatMap((word) => word.split(/[-'’]/));
  const names = words.filter((word) => words.length === 1 || !/^(?:\p{Lu}|Dr|Prof|PhD|MBA)$/u.test(word));
  return names.length > 0 && names.every((word) => isNamePart(word, sender) && !REMARK.test(word));
}

/** Under "Regards," people also write a short name, or more of it than their From header has. */
function isSignedName(line: string, sender: Sender): boolean {
  const words = line.split(' ');
  return (
    isProperName(words) && (words.length === 1 || (words.length < 4 && isNamePart(words[0] ?? '', sender)))
  );
}

function isSignatureLine(line: string, sender: Sender): boolean {
  const company = sender.address.toLowerCase().split('@')[1]?.split('.').slice(0, -1) ?? [];
  const isAnchor = (word: string): boolean =>
    SIGNATURE_WORD.test(word) || CONTACT.test(word) || company.includes(word.toLowerCase());
  const fits = (word: string): boolean =>
    isAnchor(word) ||
    JOINING_WORD.test(word) ||
    /^(?:\p{Lu}[\p{L}\d&'’./-]*|[+#]?\d[\d./-]*\p{L}{0,2})$/u.test(word);
  const words = wordsOf(line);
  return (
    words.every((word) => fits(word) && !REMARK.test(word)) &&
    (words.some(isAnchor) || PHONE_OR_POSTCODE.test(line) || company.includes(words.join('').toLowerCase()))
  );
}

/** "Hi Sam," and "Approved, thanks! Dana" without their names. */
function withoutNames(line: string, sender: Sender): string {
  const greeted = /^(?:hi|hello|hey|dear|hallo|bonjour|hola) ((?:[^\s,!]+ ?){1,2})(?:[,!]|$)/i.exec(line);
  const rest =
    greeted && isProperName(wordsOf(greeted[1] ?? '')) ? line.slice(greeted[0].length).trim() : line;
  const words = rest.split(' ');
  const unsigned = [3, 2, 1]
    .filter((length) => isOwnName(words.slice(-length).join(' '), sender))
    .map((length) => words.slice(0, -length).join(' '))
    .find((start) => /(?:[.!,–—-]|thanks|thank you|cheers|regards)$/i.test(start));
  return unsigned ?? rest;
}

/**
 * A passage without the sender's signature and the footers. Each line has to prove that it is one of those:
 * whatever else stands under a sign-off, such as a postscript, is kept.
 */
export function withoutSignature(lines: string[], sender: Sender): string {
  const kept: string[] = [];
  let signing = false;
  let afterSignOff = false;

  for (let at = 0; at < lines.length; at++) {
    const line = lines[at] ?? '';
    const footer = boilerplateLength(lines, at);
    if (footer > 0) {
      signing ||= line === '--';
      at += footer - 1;
    } else if (!line || line.length > 200) {
      kept.push(line);
    } else {
      const nickname = afterSignOff && isSignedName(line, sender);
      const named =
        isOwnName(line, sender) ||
        (isOwnName(line.split(/[|,•·]| [-–—] /)[0] ?? '', sender) && isSignatureLine(line, sender));
      const shown = withoutNames(line, sender);
      const signs: boolean = nickname || named || (signing && isSignatureLine(line, sender));
      const signsOff = kept.some(Boolean) && isCourtesy(shown);
      if (!signs) kept.push(shown);
      signing = signs || signsOff;
      afterSignOff = signsOff;
    }
  }
  return kept.join('\n').trim();
}
