import { z } from 'zod';
import { parseJson } from '../../gate/content/json.ts';
import type { DeliveryRef, ReviewView } from '../../gate/review/view.ts';

/** What a button or a modal refers to: one version of one delivery, in one store. */
export interface VersionRef extends DeliveryRef {
  store: string;
  seen: ReviewView['seen'];
}

const Written = z
  .tuple([z.string(), z.string().max(100), z.int().min(0), z.int().min(0), z.string()], z.string())
  .transform(([store, id, delivery, stage, hash]) => ({ store, id, delivery, seen: { stage, hash } }));

export function writeVersionRef(store: string, { id, delivery, seen }: ReviewView): string {
  return JSON.stringify([store, id, delivery, seen.stage, seen.hash]);
}

export const readVersionRef = (text: string | undefined): VersionRef | undefined =>
  Written.safeParse(parseJson(text)).data;

/** An edit form carries the ids of the toggles that are on after its version. */
export const withToggles = (version: string, on: string[]): string =>
  JSON.stringify([...(JSON.parse(version) as unknown[]), ...on]);

export const togglesIn = (version: string): string[] => (JSON.parse(version) as string[]).slice(5);
