type Write = (fields: Record<string, unknown>, message: string) => void;

/** Takes ids, codes and causes. Never content, links or secrets. */
export interface Log {
  info: Write;
  warn: Write;
  error: Write;
}

export const SILENT: Log = { info() {}, warn() {}, error() {} };
