// `human-gate/present`, for channel plugins. A separate entry point, so that `human-gate` starts without its parsers.
export { describeReview } from './describe-review.ts';
export { interpretReply, type ReplyContext, type ReplyMeaning } from './interpret-reply.ts';
export { noticesOf, type Notice } from './notices.ts';
export { reviewAsText, sectionAsText } from './plain-text.ts';
export type { Section } from './section.ts';
