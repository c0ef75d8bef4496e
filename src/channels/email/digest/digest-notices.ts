import type { ReviewView } from '../../../gate/review/view.ts';
import type { Notice } from '../../../present/notices.ts';
import type { Block } from '../body/blocks.ts';
import { composeMail, type Mailer } from '../mailer.ts';
import { noticeMail } from '../notice-mails.ts';
import { noticeBlocks, noticesId } from '../notices.ts';
import { issueKey } from '../reply-keys.ts';
import { threadOf } from '../thread.ts';
import { latestDigest, withDigestLock, type DigestReceipt } from './digest.ts';
import { linkTo } from './mailing-list.ts';

/** One fix can void hundreds of approvals. For this long, the mail about the first stands for the rest. */
const LAPSES_SHARE_A_MAIL = 1_800_000;

const OTHERS_TOO: Block = {
  kind: 'paragraph',
  text: 'The same may happen to other drafts of this batch, without another mail. Each is back on your list.',
};

/** Mails the notices about one of a digest's drafts. As with the digest, only its link decides anything. */
export async function sendDigestNotices(
  mailer: Mailer,
  view: ReviewView,
  digest: DigestReceipt,
  notices: Notice[],
): Promise<void> {
  const { desk, replyTo } = mailer;

  async function send(next: Block[]): Promise<void> {
    const body = noticeMail(view, [...noticeBlocks(view, notices, undefined), ...next]);
    await mailer.smtp.send(
      composeMail(mailer, body, {
        to: view.address,
        thread: (await latestDigest(desk, digest.list))?.thread ?? threadOf(view),
        id: `notice.${noticesId(view, notices)}`,
        replyKey: replyTo && (await issueKey(desk, 'reply', view, { shortened: true, digest })),
      }),
    );
  }

  if (notices.some(({ kind }) => kind !== 'lapsed'))
    return send([{ kind: 'button', label: 'Open the review', url: await desk.link(view) }]);

  const record = `mail:digest-lapsed:${digest.list}`;
  if ((await desk.records.get(record)) !== undefined) return;
  await withDigestLock(desk, digest.list, async () => {
    if ((await desk.records.get(record)) !== undefined) return;
    await send([
      OTHERS_TOO,
      { kind: 'button', label: 'Review the drafts', url: await linkTo(desk, digest.list) },
    ]);
    await desk.records.put(record, '', { ttl: LAPSES_SHARE_A_MAIL });
  });
}
