/** What a check found, shown to the reviewer. Approving over a `block` takes a recorded reason. */
export interface Finding {
  code: string;
  severity: 'block' | 'warn' | 'info';
  detail: string;
  /** A JSON Pointer to the field that it is about. */
  path?: string | undefined;
  /** Set on a model's opinion, which is labelled as such wherever it is shown. */
  source?: 'model' | undefined;
}
