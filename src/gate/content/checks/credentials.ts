const token = (shape: string): RegExp => new RegExp(String.raw`(?<![\w-])(?:${shape})`, 'g');

export const PRIVATE_KEY = 'a private key';
const IN_URL = 'a password in a URL';
const NAMED = 'a password or token';

/** The secret is the first group, or else the whole match. */
const KINDS: Record<string, RegExp> = {
  [PRIVATE_KEY]: /-----BEGIN [A-Z ]{0,20}PRIVATE KEY(?: BLOCK)?-----/g,
  'an AWS access key': token(String.raw`(?:AKIA|ASIA)[A-Z0-9]{16}\b`),
  'a GitHub token': token(String.raw`gh[pousr]_[A-Za-z0-9]{30,}|github_pat_\w{30,}`),
  'a GitLab token': token(String.raw`glpat-[\w-]{20,}`),
  'a Slack token': token(String.raw`(?:xox[abeprs]|xapp)-\d[\w-]{16,}`),
  'a Slack webhook': /hooks\.slack\.com\/services\/T\w{6,20}\/B\w{6,20}\/(\w{20,})/g,
  'a Stripe key': token(String.raw`[sr]k_(?:live|test)_[A-Za-z0-9]{16,}`),
  'a Google API key': token(String.raw`AIza[\w-]{35}`),
  'an npm token': token(String.raw`npm_[A-Za-z0-9]{36}`),
  'a SendGrid key': token(String.raw`SG\.[\w-]{20,30}\.[\w-]{30,}`),
  'an API key': token(String.raw`sk-(?=[\w-]{0,60}[A-Z])(?=[\w-]{0,60}\d)[\w-]{30,}|hf_[A-Za-z0-9]{30,}`),
  'a JSON Web Token': token(String.raw`eyJ[\w-]{8,}\.eyJ[\w-]{8,}\.[\w-]{16,}`),
};

const PASSWORD_IN_URL = /:\/\/[^\s:/@]{0,100}:([^\s/@]{4,200})@/g;
const AUTHORIZATION = /\b(?:Bearer|Authorization: ?(?:Basic|token)) ([\w.~+/=-]{16,})/gi;
const SECRET_NAME = String.raw`(?:pass(?:word|wd|phrase)|secret|(?:api|secret|access|private)[ _-]?key|(?:api|access|auth|refresh|bot)[ _-]?token)`;
const ASSIGNMENT = new RegExp(
  String.raw`${SECRET_NAME}["']?(?: {0,3}[:=]| is:?) {0,3}["'\x60]?([^\s"'\x60,;]{8,200})`,
  'gi',
);
/** As in `--token abc`, `DEPLOY_TOKEN=abc` and `--user ana:abc`. */
const IN_COMMAND =
  /(?:--(?:password|token|secret|api-key)[ =]|[A-Z]_TOKEN=|\s(?:-u|--user) ["']?[\w.@-]{1,100}:)["']?([^\s"'`,;]{8,200})/g;
const SECRET_FIELD = new RegExp(`${SECRET_NAME}$`, 'i');

const SHAPES = [...Object.values(KINDS), PASSWORD_IN_URL, ASSIGNMENT, AUTHORIZATION, IN_COMMAND];

const PLACEHOLDER = /example|x{5}|\*{3}|\.{3}|…|your[_-]|changeme|redacted|placeholder|^[$%<{[]/i;
const CODE_OR_LINK = /^[a-z_$][\w$]*(?:\.[a-z_$]|[([<])|^[a-z]+:\/\//i;
const VARIABLE = /^(?:[A-Z][A-Z0-9]*_[A-Z0-9_]+|[a-z][a-z0-9]*_[a-z0-9_]+)[)}]*$/;
/** As in "the secret is 10x-faster" and "the password is 8-characters". */
const PHRASE = /^\d+[a-z]{0,2}(?:-[a-z]+)+[.!]?$/;

/** A credential in a text. A private key is given by its first line. */
export interface Credential {
  kind: string;
  text: string;
  at: number;
  /** Only its place says that it is a credential, and not its own shape. */
  guessed: boolean;
}

export function locateCredentials(text: string, path: string): Credential[] {
  // Shorter than any of the shapes.
  if (text.length < 8) return [];
  const isSecretField = SECRET_FIELD.test(path.slice(-40));
  if (!isSecretField && SHAPES.every((shape) => text.search(shape) < 0)) return [];
  const locate = (kind: string, shape: RegExp): Credential[] =>
    (text.search(shape) < 0 ? [] : [...text.matchAll(shape)]).map(
      ({ 0: whole, 1: secret = whole, index }) => ({
        kind,
        text: secret,
        at: index + whole.lastIndexOf(secret),
        guessed: !(kind in KINDS),
      }),
    );
  const named = [ASSIGNMENT, AUTHORIZATION, IN_COMMAND].flatMap((shape) => locate(NAMED, shape));
  if (isSecretField) named.push(...locate(NAMED, /^\S{8,200}$/g));
  return [
    ...Object.entries(KINDS).flatMap(([kind, shape]) => locate(kind, shape)),
    ...locate(IN_URL, PASSWORD_IN_URL).filter((found) => !/^pass(word)?$/i.test(found.text)),
    ...named.filter((found) => looksLikeSecret(found.text)),
  ].filter((found) => !PLACEHOLDER.test(found.text));
}

/** What kinds of credential the text seems to hold. The secret itself is never repeated. */
export function findCredentials(text: string, path: string): string[] {
  const kinds = [...new Set(locateCredentials(text, path).map(({ kind }) => kind))];
  return kinds.length > 1 ? kinds.filter((kind) => kind !== NAMED) : kinds;
}

/** Mixes letters and digits, and is not an expression or phrase. */
function looksLikeSecret(value: string): boolean {
  return (
    /\d/.test(value) &&
    /[a-z]/i.test(value) &&
    ![CODE_OR_LINK, VARIABLE, PHRASE].some((shape) => shape.test(value))
  );
}
