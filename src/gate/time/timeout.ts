export const TIMED_OUT = Symbol('late');

/** The result, or `LATE` while the work goes on. */
export async function withTimeout<T>(limit: number, work: Promise<T>): Promise<T | typeof TIMED_OUT> {
  let timer: NodeJS.Timeout | undefined;
  const late = new Promise<typeof TIMED_OUT>((resolve) => (timer = setTimeout(resolve, limit, TIMED_OUT)));
  try {
    return await Promise.race([work, late]);
  } finally {
    clearTimeout(timer);
  }
}
