import type { Attachment } from '../attachments.ts';
import type { Field } from './fields.ts';

/** What a list of attachments can say of each, by the path within its entry. */
const FACTS = {
  filename: ({ filename }) => filename,
  contentType: ({ contentType }) => contentType,
  path: ({ location }) => location,
  href: ({ location }) => location,
  'content/sha256': ({ bytes }) => bytes?.sha256,
  'content/size': ({ bytes }) => bytes?.size.toString(),
} satisfies Record<string, (attachment: Attachment) => string | undefined>;

/**
 * The fields without what a list of attachments says better: their names, their bytes and the facts in `alsoListed`.
 * Whatever else an attachment holds stays a field.
 */
export function unlistedFields(
  all: Field[],
  attachments: Attachment[],
  alsoListed: (keyof typeof FACTS)[] = [],
): Field[] {
  const listed = ['filename', 'content/sha256', 'content/size', ...alsoListed] as const;
  return all.filter(({ path, value }) => {
    const within = /^\/attachments\/\d+\/(.+)$/.exec(path)?.[1];
    const fact = listed.find((name) => name === within);
    return !fact || !attachments.some((attachment) => FACTS[fact](attachment) === value);
  });
}
