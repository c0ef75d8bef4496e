import { z } from 'zod';
import { unescapeMarkup } from '../../channels/slack/text.ts';
import { readPhrase, type Phrase } from '../../present/phrases/read-phrase.ts';

/** A message that a person wrote. Bots, apps that post in someone's name, and joins and the like do not parse. */
export const Reply = z.object({
  subtype: z.enum(['thread_broadcast', 'file_share']).optional(),
  bot_id: z.null().optional(),
  app_id: z.null().optional(),
  user: z.string(),
  text: z.string(),
  ts: z.string(),
  thread_ts: z.string().optional(),
  parent_user_id: z.string().optional(),
  edited: z.object({ ts: z.string() }).optional(),
  files: z.array(z.unknown()).optional(),
});
export type Reply = z.infer<typeof Reply>;

/** The words as they were typed, without Slack's link and mention markup. */
function asTyped(text: string, botId: string): string {
  const unmarked = text
    .replace(new RegExp(String.raw`^\s*<@${botId}(\|[^>]*)?>[\s,:]*`), '')
    .replace(/<([^<>|]*)(?:\|([^<>]*))?>/g, (_all, target: string, label: string | undefined) => {
      if (/^[@#!]/.test(target))
        return `${target.startsWith('#') ? '#' : '@'}${(label || target.slice(1)).replace(/^@/, '')}`;
      return label === undefined || target.endsWith(label) ? (label ?? target) : `${label} (${target})`;
    });
  return unescapeMarkup(unmarked);
}

export function phraseOf({ text, files }: Reply, botId: string): Phrase {
  const typed = asTyped(text, botId);
  const phrase = readPhrase(typed);
  // The file may be the version that they mean.
  return phrase.kind === 'approve' && files?.length ? { kind: 'unclear', text: typed } : phrase;
}
