/** Such as "1 draft" or "3 drafts", for a noun whose plural adds an s. */
export const counted = (count: number, noun: string): string => `${count} ${noun}${count === 1 ? '' : 's'}`;
