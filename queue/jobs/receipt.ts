import { copyJson } from '../../src/gate/content.ts';
import { messageOf } from '../../src/gate/errors.ts';
import type { Json } from '../../src/gate/json.ts';
import type { Log } from '../../src/gate/log.ts';

/** The message is out, so a receipt that cannot be stored is dropped rather than made a reason to send it again. */
export function storableReceipt(returned: unknown, log: Log): Json | undefined {
  try {
    return returned == null ? undefined : copyJson(returned, 'receipt');
  } catch (error) {
    log.error({ cause: messageOf(error) }, 'a receipt cannot be stored');
    return undefined;
  }
}
