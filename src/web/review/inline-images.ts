import type { Desk } from '../../gate/channel.ts';
import type { ReviewView } from '../../gate/review/view.ts';

/** The preview is drawn again at each pause in typing. An image beyond this keeps its placeholder, and can be downloaded. */
const MAX_INLINE_BYTES = 2 * 1024 * 1024;

/** The attached images that an HTML body names as `cid:…`, each as a `data:` URL. */
export async function inlineImages(
  desk: Pick<Desk, 'attachment'>,
  { id, attachments }: ReviewView,
  html: string,
): Promise<Map<string, string>> {
  const images = new Map<string, string>();
  let left = MAX_INLINE_BYTES;
  for (const { cid, contentType = 'image/png', bytes } of attachments) {
    const source = `cid:${cid}`;
    // Of two parts with one id, mail programs do not all show the same, so the preview shows neither.
    const isOnlyOne = cid !== undefined && attachments.filter((other) => other.cid === cid).length === 1;
    if (!isOnlyOne || !bytes || bytes.size > left || !html.includes(source)) continue;
    left -= bytes.size;
    const content = await desk.attachment(id, bytes.sha256);
    if (content) images.set(source, `data:${contentType};base64,${Buffer.from(content).toString('base64')}`);
  }
  return images;
}
