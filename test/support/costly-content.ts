import type { Json } from '../../src/index.ts';

/** A request's content, with the options that shape it. */
export interface Draft {
  content: Json;
  options?: { schema?: Record<string, Json>; locked?: string[] };
}

/** Makes a draft of at most about `size` bytes. Another `seed` gives the same shape in other words. */
export type Shape = (size: number, seed: number) => Draft;

const WORDS = 'we can offer you a better price on the spring order if it comes by Friday thank'.split(' ');
const scatter = (n: number, seed: number): number =>
  Math.imul((n + 1) ^ (seed << 20), 0x9e3779b1 + 2 * n) >>> 12;
const word = (n: number, seed: number): string => WORDS[scatter(n, seed) % WORDS.length]!;
const times = <T>(count: number, make: (n: number) => T): T[] =>
  Array.from({ length: count }, (_none, n) => make(n));

/** As many whole pieces as fit in `size` bytes. */
export function fill(size: number, piece: (n: number) => string): string {
  const pieces: string[] = [];
  for (let used = 0; used <= size; used += Buffer.byteLength(pieces.at(-1)!))
    pieces.push(piece(pieces.length));
  return pieces.slice(0, -1).join('');
}

export const prose = (size: number, seed: number): string =>
  fill(size, (n) => word(n, seed) + (n % 60 === 59 ? '.\n\n' : n % 12 === 11 ? '. ' : ' '));

export const PLAIN: Shape = (size, seed) => ({
  content: { to: 'sam@prospect.example', subject: 'Spring pricing', body: prose(size - 60, seed) },
});

/** A text of all different Chinese characters, for which punycode takes the square of its length. */
export const wideHost = (length: number): string =>
  times(length, (n) => String.fromCodePoint(0x4e00 + (n % 20_000))).join('');

export const nested = (depth: number, inner: Json): Json => (depth > 0 ? [nested(depth - 1, inner)] : inner);

const under =
  (key: string, piece: (n: number, seed: number) => string, start = ''): Shape =>
  (size, seed) => ({
    content: { [key]: `${seed}${start} ${fill(size - start.length - 20, (n) => piece(n, seed))}` },
  });

const spread =
  (count: number, value: (size: number, seed: number) => Json, key = (n: number) => `f${n}`): Shape =>
  (size, seed) => ({
    content: Object.fromEntries(times(count, (n) => [key(n), value(size / count - 10, seed * count + n)])),
  });

/** Fills a draft that is small for its work up to `size` with prose, so that it is compared with plain content of its size. */
const padded =
  (make: (size: number, seed: number) => Omit<Draft, 'content'> & { content: Record<string, Json> }): Shape =>
  (size, seed) => {
    const { content, options } = make(size, seed);
    return { content: { ...content, body: prose(size - JSON.stringify(content).length, seed) }, options };
  };

const rowsUnder = (item: Record<string, Json>, value: (n: number) => Json): Shape =>
  padded((_size, seed) => ({
    content: { rows: times(400, (n) => ({ a: value(n + seed), b: value(n) })) },
    options: {
      schema: { properties: { rows: { items: { additionalProperties: item } } } },
    },
  }));

const token = (n: number): string => `ghp_${`${n}`.padStart(36, 'Zq7')}`;

/** Each kind of content that was found to cost far more than prose. The gate refuses some, which must be quick too. */
export const COSTLY: Record<string, Shape> = {
  'a long key over 1,000 numbers': (size, seed) => ({
    content: { ['k'.repeat(size - 4000)]: times(1000, (n) => ({ n: n + seed })) },
  }),
  'the longest key that 1,000 numbers may have': padded((_size, seed) => ({
    content: { ['k'.repeat(250)]: Object.fromEntries(times(999, (n) => [`n${n}`, n + seed])) },
  })),
  'a long key that repeats a word': (size, seed) => ({
    content: { [fill(size - 10, () => 'html')]: `${seed}` },
  }),
  'lists in lists': padded((size, seed) => ({
    content: { lists: times(Math.min(999, size / 70), (n) => nested(30, n + seed)) },
  })),
  'the most lists in lists that are allowed': padded((_size, seed) => ({
    content: { lists: times(999, (n) => nested(2, n + seed)) },
  })),
  'many lists 30 deep': padded((_size, seed) => ({
    content: { lists: times(60, (n) => nested(30, n + seed)) },
  })),
  'lists 30 deep': padded((_size, seed) => ({
    content: {
      lists: times(34, (n) =>
        nested(
          28,
          times(29, (m) => (m ? n + seed : 'a')),
        ),
      ),
    },
  })),
  attachments: padded((size, seed) => ({
    content: { attachments: times(Math.min(999, size / 20), (n) => ({ path: `${n + seed}` })) },
  })),
  '1,000 short texts': spread(1000, (size, seed) =>
    fill(size, (n) => `${scatter(n, seed) % 10}${n % 2 ? ',' : ';'}`),
  ),
  '1,000 address fields': spread(
    1000,
    (size) => 'total'.padEnd(size - 4),
    (n) => `${n}email`,
  ),
  '1,000 locked fields': padded((_size, seed) => ({
    content: { rows: times(999, (n) => ({ a: n + seed })) },
    options: { locked: times(999, (n) => `/rows/${n}/a`) },
  })),
  'a reference to a long host, used many times': (size, seed) => ({
    content: `[a.com]: https://${wideHost(1900)}\n\n${seed} ${fill(size - 6000, () => '[a.com] ')}`,
  }),
  'a link to one very long host': (size, seed) => ({
    content: `${seed} [a.com](https://${wideHost(size / 3 - 20)})`,
  }),
  'links that name other hosts': under('body', (n, seed) => `[a${n}.com](//é${seed}.b${n}.com)`),
  'hidden characters': under('body', (n, seed) => String.fromCharCode(1 + (scatter(n, seed) % 8), 97)),
  'line breaks': under('body', (n, seed) => (scatter(n, seed) % 500 ? '\n' : 'a')),
  'characters to escape': under('body', (n, seed) => (scatter(n, seed) % 2 ? '&lt;' : '<">')),
  'one word, repeated': under('body', (n, seed) => (scatter(n, seed) % 300 ? 'a ' : 'b ')),
  recipients: under('to', (n, seed) => `${n}@${word(n, seed)}.co,`),
  'recipients with long names': under('to', (n, seed) => `${word(n, seed)}${' '.repeat(480)}@,`),
  'numbers in a cell': under('body', (n, seed) => `${scatter(n, seed) % 10}${n % 9000 === 8999 ? 'a' : ''}`),
  'many credentials': under('body', (n, seed) => `${token(scatter(n, seed) % 200)} `),
  'credentials in many fields': spread(400, (size, seed) => `${token(seed % 200)} ${prose(size - 41, seed)}`),
  'one long credential': under('body', (n, seed) => `${scatter(n, seed)}Zq`, ' Bearer'),
  'HTML: short paragraphs': under('html', (n, seed) => `<p>${word(n, seed)}`),
  'HTML: open tags': under('html', (n, seed) => `<b>${scatter(n, seed) % 10}`),
  'HTML: links on one line': under('html', (n, seed) => `<a href=${n}>${word(n, seed)}</a>`),
  'HTML: one link over many lines': under(
    'html',
    (n, seed) => `${word(n, seed)}<br>`,
    `<a href=//${'a'.repeat(99)}>`,
  ),
  'HTML: comments': under('html', (n, seed) => `<!--[if ]>${n + seed}-->`),
  'HTML: entities': under('html', (n, seed) => (scatter(n, seed) % 2 ? '&lt' : '&gt')),
  'HTML: many bodies': spread(300, (size, seed) => ({ html: fill(size, (n) => `<p>${word(n, seed)}`) })),
  'Markdown: marks': spread(
    25,
    (size, seed) => fill(size, (n) => `*${word(n, seed)}*[`),
    (n) => `${n}markdown`,
  ),
  'Markdown: padded tables': spread(
    25,
    (size, seed) =>
      `${'|a'.repeat(size / 8)}\n${'|-'.repeat(size / 8)}\n${fill(size / 2, (n) => `${scatter(n, seed) % 10}\n`)}`,
    (n) => `${n}markdown`,
  ),
  'schema: a pattern of open brackets': padded((size) => ({
    content: {},
    options: { schema: { pattern: '['.repeat(Math.min(size, 60_000)) } },
  })),
  'schema: a menu of lists for one large list': padded((size, seed) => ({
    content: { list: times(900, (n) => prose(size / 1000, n + seed)) },
    options: {
      schema: { properties: { list: { anyOf: [{ enum: times(3000, (n) => [n]) }, { type: 'array' }] } } },
    },
  })),
  'schema: a long description on every field': rowsUnder({ description: prose(15_000, 0) }, (n) => n),
  'schema: a menu on every field': rowsUnder({ enum: times(99, (n) => n) }, (n) => n % 99),
  'schema: a short menu on every field': rowsUnder({ enum: times(12, (n) => n) }, (n) => n % 12),
  'schema: alternatives on every field': rowsUnder({ allOf: times(250, () => ({ minimum: 0 })) }, (n) => n),
};
