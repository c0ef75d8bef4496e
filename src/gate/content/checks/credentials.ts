const token = (shape: string): RegExp => new RegExp(String.raw`(?<![\w-])(?:${shape})`, 'g');

const KINDS: Record<string, RegExp> = {
  'a private key': /-----BEGIN [A-Z ]{0,20}PRIVATE KEY(?: BLOCK)?-----/g,
  'an AWS access key': token(String.raw`(?:AKIA|ASIA)[A-Z0-9]{16}\b`),
  'a GitHub token': token(String.raw`gh[pousr]_[A-Za-z0-9]{30,}|github_pat_\w{30,}`),
  'a GitLab token': token(String.raw`glpat-[\w-]{20,}`),
  'a Slack token': token(String.raw`(?:xox[abeprs]|xapp)-\d[\w-]{16,}`),
  'a Slack webhook': /hooks\.slack\.com\/services\/T\w{6,20}\/B\w{6,20}\/\w{20,}/g,
  'a Stripe key': token(String.raw`[sr]k_(?:live|test)_[A-Za-z0-9]{16,}`),
  'a Google API key': token(String.raw`AIza[\w-]{35}`),
  'an npm token': token(String.raw`npm_[A-Za-z0-9]{36}`),
  'a SendGrid key': token(String.raw`SG\.[\w-]{20,30}\.[\w-]{30,}`),
  'an API key': token(String.raw`sk-(?=[\w-]{0,60}[A-Z])(?=[\w-]{0,60}\d)[\w-]{30,}|hf_[A-Za-z0-9]{30,}`),
  'a JSON Web Token': token(String.raw`eyJ[\w-]{8,}\.eyJ[\w-]{8,}\.[\w-]{16,}`),
};

const PASSWORD_IN_URL = /:\/\/[^\s:/@]{0,100}:([^\s/@]{4,200})@/g;
const AUTHORIZATION = /\b(?:Bearer|Authorization: ?Basic) ([\w.~+/=-]{16,})/gi;
const SECRET_NAME = String.raw`(?:pass(?:word|wd|phrase)|secret|(?:api|secret|access|private)[ _-]?key|(?:api|access|auth|refresh|bot)[ _-]?token)`;
const ASSIGNMENT = new RegExp(
  String.raw`${SECRET_NAME}["']?(?: {0,3}[:=]| is:?) {0,3}["'\x60]?([^\s"'\x60,;]{8,200})`,
  'gi',
);
const SECRET_FIELD = new RegExp(`${SECRET_NAME}$`, 'i');

const PLACEHOLDER = /example|x{5}|\*{3}|\.{3}|…|your[_-]|changeme|redacted|placeholder|^[$%<{[]/i;
const CODE_OR_LINK = /^[a-z_$][\w$]*(?:\.[a-z_$]|[([<])|^[a-z]+:\/\//i;
const VARIABLE = /^(?:[A-Z][A-Z0-9]*_[A-Z0-9_]+|[a-z][a-z0-9]*_[a-z0-9_]+)[)}]*$/;
/** As in "the secret is 10x-faster" and "the password is 8-characters". */
const PHRASE = /^\d+[a-z]{0,2}(?:-[a-z]+)+[.!]?$/;

/** What kinds of credential the text seems to hold. The secret itself is never repeated. */
export function findCredentials(text: string, path: string): string[] {
  const kinds = Object.entries(KINDS)
    .filter(([, shape]) => text.match(shape)?.some((found) => !PLACEHOLDER.test(found)))
    .map(([kind]) => kind);
  const captured = (pattern: RegExp): string[] => [...text.matchAll(pattern)].map((match) => match[1] ?? '');

  if (captured(PASSWORD_IN_URL).some((word) => !PLACEHOLDER.test(word) && !/^pass(word)?$/i.test(word))) {
    kinds.push('a password in a URL');
  }
  if (kinds.length > 0) return kinds;
  const named = [...captured(ASSIGNMENT), ...captured(AUTHORIZATION)];
  if (SECRET_FIELD.test(path.slice(-40)) && /^\S{8,200}$/.test(text)) named.push(text);
  return named.some(looksLikeSecret) ? ['a password or token'] : [];
}

/** Mixes letters and digits, and is not a placeholder, expression or phrase. */
function looksLikeSecret(value: string): boolean {
  return (
    /\d/.test(value) &&
    /[a-z]/i.test(value) &&
    ![PLACEHOLDER, CODE_OR_LINK, VARIABLE, PHRASE].some((shape) => shape.test(value))
  );
}
