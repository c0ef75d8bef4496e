import { z } from 'zod';
import { parseJson } from '../gate/content/json.ts';
import { breaksForm, json, objectsOrLists, startsLikeJson, type Forms } from '../gate/record-forms.ts';
import type { Records } from '../gate/store.ts';

const CHANNEL_FORMS: Forms = {
  'inbox:reviewer:': json(z.object({ name: z.string(), secretHash: z.string() })),
  'inbox:groups:': json(z.array(z.string())),
  'slack:answer:': (value) => parseJson(value) !== undefined,
  ...objectsOrLists([
    'inbox:link:',
    'inbox:notices:reminder:',
    'inbox:notices:told:',
    'inbox:session:',
    'inbox:sign-on-session:',
    'inbox:signed-on:',
    'mail:answer-text:',
    'mail:bounce:',
    'mail:cursor:',
    'mail:digest-fault:',
    'mail:digest:',
    'mail:hour:',
    'mail:list:',
    'mail:reply:',
    'mail:sender-refused:',
    'mail:text:',
    'mail:unsent:',
    'slack:campaign:',
    'slack:queue-form:',
    'slack:swept',
    'slack:thread:',
  ]),
};

/** Plain text, although it is stored under the name of a campaign's summary message. */
const REDRAW_CLAIM = /^slack:campaign:.*:debtor$/;

/** A kind with no form, such as a custom channel's, may hold any text. It never counts as damaged, so a backup keeps it. */
export const isDamagedRecord = (key: string, value: string): boolean =>
  breaksForm(key, value) || (breaksForm(key, value, CHANNEL_FORMS) && !REDRAW_CLAIM.test(key));

/** For an operator who asks to remove a record: the code that reads it may have found it damaged, although it has no form. */
export const mayBeDamagedRecord = (key: string, value: string): boolean =>
  isDamagedRecord(key, value) || (startsLikeJson(value) && parseJson(value) === undefined);

/** Every sound record, and the names of the damaged ones. */
export async function surveyRecords(
  records: Records,
): Promise<{ sound: Awaited<ReturnType<Records['list']>>; damaged: string[] }> {
  const damaged: string[] = [];
  const sound = [];
  for (const record of await records.list('', (key) => damaged.push(key))) {
    if (isDamagedRecord(record.key, record.value)) damaged.push(record.key);
    else sound.push(record);
  }
  return { sound, damaged };
}
