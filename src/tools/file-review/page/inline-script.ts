import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';

const IMPORT = /^import .* from ['"](.+)['"];$/gm;

/**
 * The page's modules joined into one script, since a page opened from disk cannot import. They share one scope, so
 * their top-level names must differ.
 */
export function inlineScript(): string {
  const seen = new Set<string>();
  const read = (path: string): string => {
    if (seen.has(path)) return '';
    seen.add(path);
    return readFileSync(path, 'utf8')
      .replace(/^export (?:\{\};)?/gm, '')
      .replace(IMPORT, (_line, target: string) => read(join(dirname(path), target)));
  };
  const script = read(
    createRequire(import.meta.url).resolve('#built/src/tools/file-review/page/browser/main.js'),
  );
  // An HTML parser gives these two sequences a meaning inside a script, and turns CRLF into LF before hashing it.
  return script.replace(/<(?=!--|\/script)/gi, String.raw`\x3c`).replaceAll('\r\n', '\n');
}
