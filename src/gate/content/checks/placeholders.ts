import { findMissingValues } from './mail-merge.ts';

const NAME = String.raw`\p{L}[\p{L}\p{N}_.\- ]{0,60}`;
// Also `{{1}}`, `{{$json.name}}` and `{{ user["name"] }}`.
const FIELD = String.raw`(?:\d{1,2} {0,3}|[$_]?${NAME}(?:\[[^\][{}\n]{1,40}\][\p{L}\p{N}_. ]{0,30})?)`;
const BLANK = String.raw`(?:(?:first|last|full|company|client|customer|recipient|sender|contact|product|your)(?:['’]s)?[ _-]?name|(?:insert|your) [\p{L}' ’]{2,40}|name|company|placeholder)`;

const PLACEHOLDER = new RegExp(
  [
    // Not `${{ … }}` of a workflow, nor `prop={{ … }}` of JSX, though `?id={{ … }}` in a link is one.
    String.raw`(?<![$={])\{\{\{? {0,3}${FIELD}(?:\|[^{}\n]{1,60})?\}\}\}?`,
    String.raw`(?<=[?&][\w-]{1,40}=)\{\{ {0,3}${FIELD}\}\}`,
    String.raw`\*\|[A-Z][A-Z0-9_:]{1,40}\|\*`,
    String.raw`%%\p{L}[\p{L}\p{N}_]{1,40}%%`,
    // Not an index or a key, as in `row[name]` and `{ [name]: 1 }`, nor the label of a Markdown link.
    String.raw`(?<![\p{L}\p{N}_\])[.])(?<![=(] ?|(?:const|let|var|return) )\[${BLANK}\](?![(\[;]|: ?[/<h]|(?<=[\s{]\s\[\w+\]):)`,
    String.raw`(?<=^(?:hi|hello|hey|dear) )(?:\$?\{${NAME}\}|<${NAME}>)(?=[,!:]|$)`,
  ].join('|'),
  'gimu',
);

// Code and diffs are skipped: a template there is deliberate.
const CODE = /```[^]*?(?:```|$)|(?<!\p{L})`[^`\n]+`|(?:^|\n)diff --git [^]*/gu;

/** Merge fields and blanks that were never filled in: `{{name}}`, `*|FNAME|*`, `[Your Name]`, `Hi undefined,`. */
export function findPlaceholders(text: string, path = ''): string[] {
  const prose = text.replace(CODE, '…');
  return [...(prose.match(PLACEHOLDER) ?? []), ...findMissingValues(prose, path)];
}
