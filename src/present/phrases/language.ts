/** The phrases that a clause is made of, by their role. Of two roles that fit the same words, the first wins. */
export interface Phrases {
  /** Stops the draft in so many words: "rejected", "do not send". */
  refuses: string[];
  /** Approves it wherever it is typed: "approved", "OK to send". */
  approves: string[];
  /** Approves it, but might answer a colleague's question: "go ahead", "send it". */
  goesAhead: string[];
  /** Finds the draft good, and decides nothing: "looks good", "no changes". */
  praises: string[];
  /** May mean yes or only "seen": "ok", "sure". */
  agrees: string[];
  /** May mean no: "nope", "wait". */
  balks: string[];
  /** May lead up to a refusal: "sorry", "unfortunately". */
  regrets: string[];
  /** Greetings and thanks, which a name may follow. */
  greets: string[];
  /** Thanks with its object, which takes the rest of its clause: "thanks for the green light" gives none. */
  thanksFor: string[];
  /** Sign-offs. */
  closes: string[];
  /** Adds nothing to a yes or a no: "from my side", "I have read it". */
  asides: string[];
  please: string[];
  /** Stands between two phrases: "and", "so". */
  joins: string[];
}

/**
 * One language's words. Each string is a regular expression for lower-case text with single spaces and no punctuation.
 * An accent may be left out by the writer, unless its letter stands in brackets.
 */
export interface Language extends Partial<Phrases> {
  /** Written without spaces between its words. */
  unspaced?: true;
  /** Words that may stand anywhere in a phrase without changing it: "really", "now". */
  fillers?: string[];
  /** Known phrases that together mean something else, such as "go ahead and approve". They decide nothing. */
  misleading?: string[];
  /** The place between a refusal and its reason, where no punctuation marks it. */
  because?: string;
  /** Words that make a refusal or an override beside them conditional. */
  conditions?: string[];
  /** Words that leave a refusal open or make it somebody else's, and are harmless in an override: "or", "said". */
  hedges?: string[];
  /** Negations and doubts, which the reason for an override may not hold. */
  reservations?: string[];
  /** Parts of words that touch on a decision, so that their writer is told when none was made. */
  mentions?: string[];
}

/** Up to eight of these words in any order, each with a space after it. */
export const before = (words: string): string => `(?:(?:${words}) ){0,8}`;

/** Up to eight of these words in any order, each with a space before it. */
export const after = (words: string): string => `(?: (?:${words})){0,8}`;
