/** At most `max` UTF-16 units, ending in an ellipsis when it was cut. A cut leaves no half of a surrogate pair. */
export function clip(text: string, max: number): string {
  return text.length > max ? `${text.slice(0, max - 1).toWellFormed()}…` : text;
}
