import { openRuntime } from '../../app/runtime.ts';
import type { Desk } from '../../gate/channel.ts';

/** The reviewers' side of the store that the settings name. It opens no port and runs no job. */
export async function withDesk<Result>(act: (desk: Desk) => Promise<Result>): Promise<Result> {
  const runtime = await openRuntime({ listens: false });
  try {
    return await act(runtime.desk);
  } finally {
    await runtime.close();
  }
}
