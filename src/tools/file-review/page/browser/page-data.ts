export interface EarlierObjection {
  /** What RESOLVED calls it, such as `f2` or `r1.f2`. */
  reference: string;
  round: number;
  severity: string;
  by: string;
  text: string;
  quote: string;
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
