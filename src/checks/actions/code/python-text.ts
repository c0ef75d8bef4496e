const ESCAPES: Record<string, string> = {
  n: '\n',
  t: '\t',
  r: '\r',
  '\n': '',
  '\\': '\\',
  "'": "'",
  '"': '"',
};

/** A snippet as plain Python: without a common indent, and with a notebook's shell lines spelt as calls. */
export function plainPython(snippet: string): string {
  const indent = /^([ \t]*)\S/m.exec(snippet)?.[1];
  const cell = indent ? `\n${snippet}`.replaceAll(`\n${indent}`, '\n').slice(1) : snippet;
  if (/^%%(ba)?sh\b/.test(cell)) return shellCall(cell.replace(/.*/, ''));
  return cell.replace(
    /^([ \t]*)(?:!|%(?=[a-z]{2}))([^=\n].*)/gm,
    (_line, margin: string, command: string) => margin + shellCall(command),
  );
}

function shellCall(script: string): string {
  return `os.system(${JSON.stringify(script)})`;
}

export function unescape(literal: string): string {
  return literal.replace(
    /\\(?:x([\da-f]{2})|u([\da-f]{4})|([^]))/gi,
    (whole, byte?: string, unit?: string, letter?: string) =>
      letter === undefined
        ? String.fromCharCode(parseInt(byte ?? unit ?? '', 16))
        : (ESCAPES[letter] ?? whole),
  );
}

const STAR_IMPORTS = new Map([
  ['os', ['remove', 'system', 'popen']],
  ['subprocess', ['run', 'call']],
  ['requests', ['post', 'put', 'patch', 'delete', 'request']],
]);

/** The names that the words of an import statement bind, each with the full name that it stands for. */
export function importedNames(words: string[]): [local: string, full: string][] {
  const at = words.indexOf('import');
  const from = words.slice(1, at).join('');
  const clauses = words
    .slice(at + 1)
    .join(' ')
    .replace(/[()]/g, '');
  return clauses.split(',').flatMap((clause) => {
    const [path = '', alias] = clause.split(' as ').map((part) => part.replaceAll(' ', ''));
    const names = path === '*' ? (STAR_IMPORTS.get(from) ?? []) : [path];
    return names.map((name): [string, string] => [alias ?? name, from ? `${from}.${name}` : name]);
  });
}
