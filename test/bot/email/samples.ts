import { readFileSync } from 'node:fs';

const fixture = (name: string) => new URL(`fixtures/replies/${name}`, import.meta.url);
const { render } = await import(fixture('render.mjs').href);

/** Synthetic, model-labelled replies in the layouts of common mail clients. */
export const SAMPLES: Record<string, { label: string }> = JSON.parse(
  readFileSync(fixture('cases.json'), 'utf8'),
);

export const fillSample = (
  name: string,
  values: Record<'TO' | 'FROM' | 'MESSAGE_ID' | 'SUBJECT' | 'QUOTED', string>,
): Buffer => render(readFileSync(fixture(name)), values);
