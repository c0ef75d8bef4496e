/** Refuses a whole number that JavaScript would round, which would change a field that nobody touched. */
export function parseExactly(text: string): unknown {
  const value: unknown = JSON.parse(text);
  if (!/\d{16}/.test(text)) return value;
  for (const [token] of text.replace(/\\./g, '').matchAll(/"[^"]*"|[\d.eE+-]+/g)) {
    if (/^-?\d{16,}$/.test(token) && BigInt(token).toString() !== String(Number(token))) {
      throw new Error(`the number ${token.slice(0, 40)} is too large to keep exactly, so put it in quotes`);
    }
  }
  return value;
}
