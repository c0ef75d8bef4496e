import { z } from 'zod';
import { withEmoji } from '../../channels/slack/forms/restore-text.ts';
import { unescapeMarkup } from '../../channels/slack/text.ts';
import { isObjection } from '../../gate/review/state.ts';
import { interpretReply, type ReplyMeaning } from '../../present/interpret-reply.ts';
import type { SubmissionBody } from '../../present/read-answer.ts';

/** A message that a person wrote. Bots, apps that post in someone's name, and joins and the like do not parse. */
export const Reply = z.object({
  subtype: z.enum(['thread_broadcast', 'file_share', 'me_message']).optional(),
  bot_id: z.null().optional(),
  app_id: z.null().optional(),
  user: z.string(),
  text: z.string().default(''),
  ts: z.string(),
  thread_ts: z.string().optional(),
  parent_user_id: z.string().optional(),
  edited: z.object({ ts: z.string() }).optional(),
  files: z.array(z.object({ name: z.string().nullish() })).optional(),
  /** Link previews, and messages that were forwarded. */
  attachments: z.array(z.object({ is_share: z.boolean().nullish() })).optional(),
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
  return withEmoji(unescapeMarkup(unmarked));
}

/** Without a `view`, "override:" is taken for the approval that it may turn out to be. */
export function meaningOf(
  { text, files = [], attachments = [] }: Reply,
  botId: string,
  view = { needsReason: true },
  shared = true,
): ReplyMeaning {
  const forwarded = attachments.filter((one) => one.is_share).map(() => 'a forwarded message');
  const names = [...files.map(({ name }) => name ?? 'a file'), ...forwarded];
  return interpretReply(view, asTyped(text, botId), { attachments: names, shared });
}

export function asRemark(text: string): SubmissionBody {
  return { comments: [{ severity: 'minor', text }], reply: text };
}

/** Whether a reply approves, or takes away what holds an approval. */
export function clearsTheWay({ submission = {} }: ReplyMeaning): boolean {
  const { verdict, resolve, waive, confirms } = submission;
  return verdict === 'approve' || [resolve, waive, confirms].some((part) => part !== undefined);
}

/** Whether a reply rejects or objects. */
export function isRefusal({ submission }: Pick<ReplyMeaning, 'submission'>): boolean {
  return submission?.verdict === 'reject' || (submission?.comments?.some(isObjection) ?? false);
}
