import type { Objection } from '../../rounds/objections.ts';

export interface EarlierObjection extends Omit<Objection, 'id'> {
  /** The block that still holds the quote, if one does. */
  block: string;
}

export interface PageData {
  name: string;
  round: number;
  source: string;
  textHash: string;
  sidecarName: string;
  /** Keeps unfinished work apart from that on another file, round or text. */
  storageKey: string;
  earlier: EarlierObjection[];
}
