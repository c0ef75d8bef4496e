export interface DraftComment {
  kind: 'BLOCKER' | 'MAJOR' | 'MINOR' | 'NIT';
  block: string;
  quote: string;
  /** How many of the block's shown characters, white space aside, come before the quote. */
  offset?: number | undefined;
  text: string;
}

export interface DraftEdit {
  kind: 'EDIT';
  block: string;
  /** Where `before` starts in the source. */
  at: number;
  before: string;
  after: string;
  text: string;
}

export type DraftItem = DraftComment | DraftEdit;

export interface Draft {
  reviewer: string;
  items: DraftItem[];
  resolved: string[];
  note: string;
  verdict: 'changes' | 'approve' | 'reject';
  /** What is being typed in the dialog, and the index of the item that it will replace. */
  writing?: { item: DraftItem; replaces: number | undefined };
}

const REVIEWER_KEY = 'human-gate:reviewer';

export function loadDraft(key: string): Draft {
  const empty: Draft = { reviewer: '', items: [], resolved: [], note: '', verdict: 'changes' };
  try {
    const saved = JSON.parse(localStorage.getItem(key) ?? '{}') as Partial<Draft>;
    return { ...empty, reviewer: localStorage.getItem(REVIEWER_KEY) ?? '', ...saved };
  } catch {
    return empty;
  }
}

/** False when the browser has no storage for this page. */
export function saveDraft(key: string, draft: Draft): boolean {
  try {
    localStorage.setItem(key, JSON.stringify(draft));
    localStorage.setItem(REVIEWER_KEY, draft.reviewer);
    return true;
  } catch {
    return false;
  }
}
