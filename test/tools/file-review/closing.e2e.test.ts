import { expect, test } from 'vitest';
import { expectWarningUnlessStrict, fileUnderReview, OFFER } from './folder.ts';

// `open` writes a page, whose script is built.
test('when the file changed while it was being read, G9 warns, and refuses under --strict', async () => {
  const offer = fileUnderReview();
  await offer.open();
  offer.write(`${OFFER}More.`);
  await offer.answer('ana', '## APPROVE');
  await expectWarningUnlessStrict(offer, 'G9');
});

test('status and close both refuse, waivably, while a newly opened round has no answer', async () => {
  const offer = fileUnderReview();
  await offer.answer('ana', '## APPROVE');
  await offer.open();
  const refusals = [{ rule: 'G4', message: 'Round 2 is open, and has no answer yet.' }];
  expect(await offer.status()).toMatchObject({ ending: 'waiting', refusals });
  expect(await offer.close()).toMatchObject({ ending: 'refused', refusals });
  expect(await offer.close({ waive: 'Opened twice.' })).toMatchObject({ ending: 'passed', waived: refusals });
  expect(await offer.status()).toMatchObject({ ending: 'passed', closed: true });
});
