import { expect, test } from 'vitest';
import { listAttachments, formatSize } from '../../src/gate/content/attachments.ts';
import { freezeContent } from '../../src/gate/content/content.ts';
import { fields } from '../../src/gate/content/feedback/fields.ts';
import { unlistedFields } from '../../src/gate/content/feedback/unlisted-fields.ts';

test('a size is told in bytes, KB or MB', () => {
  expect([0, 1023, 1024, 20_000, 2_621_440].map(formatSize)).toEqual([
    '0 bytes',
    '1023 bytes',
    '1 KB',
    '20 KB',
    '2.5 MB',
  ]);
});

test('a field is left out only when the list of attachments says the same', () => {
  const { content } = freezeContent({
    attachments: [
      { filename: 'a.txt', contentType: 'text/plain', content: 'Hi', cid: 'a.txt' },
      { filename: 'no-file.txt' },
    ],
  });
  const paths = (...also: 'contentType'[]) =>
    unlistedFields(fields(content), listAttachments(content), also)
      .map(({ path }) => path)
      .toSorted();
  expect(paths()).toEqual(['/attachments/0/cid', '/attachments/0/contentType', '/attachments/1/filename']);
  expect(paths('contentType')).toEqual(['/attachments/0/cid', '/attachments/1/filename']);
});
