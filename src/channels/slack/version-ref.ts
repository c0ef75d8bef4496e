import { z } from 'zod';
import type { DeliveryRef, ReviewView } from '../../gate/review/view.ts';

/** What a button or a modal refers to: one version of one delivery, in one store. */
export interface VersionRef extends DeliveryRef {
  store: string;
  seen: ReviewView['seen'];
}

const Written = z.tuple([z.string(), z.string().max(100), z.int().min(0), z.int().min(0), z.string()]);

export function writeVersionRef(store: string, { id, delivery, seen }: ReviewView): string {
  return JSON.stringify([store, id, delivery, seen.stage, seen.hash]);
}

export function readVersionRef(text: string | undefined): VersionRef | undefined {
  try {
    const [store, id, delivery, stage, hash] = Written.parse(JSON.parse(text ?? ''));
    return { store, id, delivery, seen: { stage, hash } };
  } catch {
    return undefined;
  }
}
