export const LATE = Symbol('late');
/** Slack shows the person an error after 3 s, and the network takes some of that. */
export const ACK_WITHIN = 2000;

/** The result, or `LATE` while the work goes on. */
export async function inTime<T>(limit: number, work: Promise<T>): Promise<T | typeof LATE> {
  let timer: NodeJS.Timeout | undefined;
  const late = new Promise<typeof LATE>((resolve) => (timer = setTimeout(resolve, limit, LATE)));
  try {
    return await Promise.race([work, late]);
  } finally {
    clearTimeout(timer);
  }
}
