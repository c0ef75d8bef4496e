/** The value, or an `Error` whose words do not depend on the version of Node, since they go into the report. */
export function parseJson(text: string, name: string): unknown {
  if (text.trim() === '') return new Error(`${name} is empty.`);
  try {
    return JSON.parse(text);
  } catch (error) {
    const position = /at position (\d+)/.exec(String(error))?.[1];
    const line = position && text.includes('\n') ? text.slice(0, Number(position)).split('\n').length : 0;
    return new Error(`${name} is not valid JSON${line ? ` (line ${line})` : ''}.`);
  }
}

/** One entry for each line, `undefined` for a blank one, so that findings can give line numbers. */
export function parseJsonLines(text: string, name: string): unknown[] {
  return text
    .split(/\r\n?|\n/)
    .map((line, index) => (line.trim() ? parseJson(line.trim(), `Line ${index + 1} of ${name}`) : undefined));
}
