const LEFT_RAW = /[\u007f-\u009f\u2028-\u202e\u2066-\u2069]/g;

/** `JSON.stringify`, which also escapes what would steer a terminal, turn text round or end a line for some readers. */
export function jsonText(value: unknown, indent = 0): string {
  return JSON.stringify(value, undefined, indent).replace(
    LEFT_RAW,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}
