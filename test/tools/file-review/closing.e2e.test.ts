import { test } from 'vitest';
import { expectWarningUnlessStrict, fileUnderReview, OFFER } from './folder.ts';

// `open` writes a page, whose script is built.
test('when the file changed while it was being read, G9 warns, and refuses under --strict', async () => {
  const offer = fileUnderReview();
  await offer.open();
  offer.write(`${OFFER}More.`);
  await offer.answer('ana', '## APPROVE');
  await expectWarningUnlessStrict(offer, 'G9');
});
