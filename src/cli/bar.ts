/** A share from 0 to 1 as a bar of `width` characters. Any share above 0 shows. */
export function bar(share: number, width = 24): string {
  const filled = share > 0 ? Math.max(Math.floor(share * width), 1) : 0;
  return '█'.repeat(filled) + '░'.repeat(width - filled);
}
