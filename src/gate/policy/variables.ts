import { parseMailbox } from '../address.ts';
import { addressesInFields } from '../content/address-fields.ts';
import { leaves } from '../content/content.ts';
import type { Subject, Variables } from './policy.ts';

export function variablesOf(subject: Subject): Variables {
  const { content, recipients = [], key = '', tool = '', level = '', findings = [] } = subject;
  return {
    content: typeof content === 'string' ? { text: content } : content,
    text: leaves(content)
      .flatMap(({ value }) => (typeof value === 'string' ? [value] : []))
      .join('\n'),
    recipients: addressesInFields([content, recipients]).map((one) => parseMailbox(one) ?? one),
    key,
    tool,
    level,
    findings,
  };
}
