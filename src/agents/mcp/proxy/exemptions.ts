/** The tools that the operator lets through without a review. */
export interface Exemptions {
  /** Names, in which `*` stands for any characters and `?` for one. */
  allow: readonly string[];
  /** `readOnlyHint` is only the server's own claim, so it counts only with this. */
  trustReadOnly: boolean;
}

export function isAllowed({ allow }: Exemptions, name: string): boolean {
  return allow.some((pattern) => {
    const source = pattern.replace(/\W/g, (sign) => ({ '*': '.*', '?': '.' })[sign] ?? `\\${sign}`);
    return new RegExp(`^${source}$`).test(name);
  });
}
