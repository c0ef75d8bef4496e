import { createHash } from 'node:crypto';

// Made at run time, so that no secret scanner takes this repository for a leak.
export const randomText = (seed: string, length: number) =>
  createHash('shake256', { outputLength: length * 2 })
    .update(seed)
    .digest('base64')
    .replace(/\W/g, '')
    .slice(0, length);

export const githubToken = (seed = 'github') => ['ghp', randomText(seed, 36)].join('_');
export const keyBlock = (lines: string[], eol = '\n') =>
  [`-----BEGIN ${'PRIVATE'} KEY-----`, ...lines, `-----END ${'PRIVATE'} KEY-----`].join(eol);

export const MASK = /MASKED_\w+_[0-9a-f]{8}/;

/** The twelve-character pieces of `secret` that are in `text`. */
export const piecesIn = (text: string, secret: string) =>
  Array.from({ length: secret.length - 11 }, (_none, at) => secret.slice(at, at + 12)).filter((piece) =>
    text.includes(piece),
  );
