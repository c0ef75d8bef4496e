import { addressesInFields } from '../content/address-fields.ts';
import { isPlainObject, type Json } from '../content/json.ts';
import { findAddresses, looseName, plainText } from './spelling.ts';

const RECIPIENT_FIELD =
  /^(?:h|x|e?mail|envelope|send|resent|forward)?(?:to|cc|bcc|recipient|rcpt|attendee|invitee)(?:recipient)?(?:e?mail)?(?:addr|address|addresse|list)?s?$/;
/** A whole message, as text or in base64. */
const WHOLE_MESSAGE = /^(?:to|cc|bcc):|^[\w+/=-]{60,}$/im;

/**
 * The addresses in the option and in the content's address fields.
 * @throws If the draft may go to someone whose address cannot be read.
 */
export function readRecipients(content: Json, option: readonly string[]): string[] {
  const found = new Set<string>();

  /** A mailer finds an address amid any words, so in a recipient's field every `@` must be accounted for. */
  function addAll(text: string): void {
    const { addresses, doubtful } = findAddresses(text);
    if (doubtful || /=\?[\w-]+\?[bq]\?[^<]*$/i.test(text.slice(-500)))
      throw new Error('A recipient is not a plain address such as ana@example.com.');
    for (const address of addresses) found.add(address);
  }

  /** Gives the value back in plain text. */
  function walk(value: Json, isRecipient: boolean): Json {
    if (typeof value === 'string') {
      if (isRecipient) addAll(value);
      return plainText(value);
    }
    if (Array.isArray(value)) return value.map((item) => walk(item, isRecipient));
    if (!isPlainObject(value)) return value;
    // A header is often written as {key, value} or {name, value}.
    const header = [value['key'], value['name']].find((name) => typeof name === 'string');
    const entries = Object.entries(value).map(([key, item]) => {
      const name = looseName(key === 'value' ? (header ?? key) : key);
      const isMessage = typeof item === 'string' && WHOLE_MESSAGE.test(item);
      if (name === 'raw' && (isMessage || (value === content && isPlainObject(item))))
        throw new Error('The recipients of a raw message cannot be read. Give to, cc and bcc as fields.');
      return [plainText(key), walk(item, isRecipient || RECIPIENT_FIELD.test(name))];
    });
    return Object.fromEntries(entries) as Json;
  }

  option.forEach(addAll);
  addressesInFields(walk(content, false)).forEach(addAll);
  return [...found];
}
