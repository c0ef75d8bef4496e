import type { Page } from 'playwright-core';
import { describe, expect, test } from 'vitest';
import { faultsOf } from '../support/accessibility.ts';
import { lacks } from '../support/programs.ts';
import { press, send, useChromium } from '../support/review-page.ts';
import { NEWSLETTER, NEWSLETTER_SCHEMA, REFUND, REFUND_SCHEMA, SUBJECTS } from '../web/drafts.ts';
import { startSite } from '../web/setup.ts';

describe.skipIf(lacks('chromium'))('in Chromium', () => {
  const visit = useChromium();
  const argument = (page: Page, label: string) => page.getByLabel(`arguments › ${label}`, { exact: true });

  test.each([true, false])(
    'a refund call is edited and keeps its types (scripts: %s)',
    async (javaScriptEnabled) => {
      const { ask, gate } = await startSite();
      const { id, link } = await ask(REFUND, { schema: REFUND_SCHEMA });
      const page = await visit(link, { javaScriptEnabled });
      expect(await page.getByRole('columnheader').allInnerTexts()).toEqual([
        'Item',
        'sku',
        'quantity',
        'amount',
        'serials list of numbers',
      ]);
      expect(await page.locator('.markdown strong').innerText()).toBe('broken');

      await press(page, 'Edit');
      await argument(page, 'reason').selectOption('goodwill');
      await argument(page, 'notify').getByLabel('false').check();
      await argument(page, 'receipt_to').fill('sam@example.com');
      await argument(page, 'items › 1 › serials').fill('9001');
      await argument(page, 'items › 3 › amount').fill('17.25');
      await press(page, 'Remove arguments › items › 3');
      await press(page, 'Remove arguments › items › 2');
      await press(page, 'Keep arguments › items › 3');
      await press(page, 'Add to arguments › items');
      await argument(page, 'items › 4 › sku').fill('007');
      await argument(page, 'items › 4 › quantity').fill('1');
      await argument(page, 'items › 4 › amount').fill('900');
      await page.getByRole('radio', { name: 'Approve' }).check();
      await page.locator('#send').click();

      await page.getByText('Your answer was not sent').waitFor();
      const refused = page.locator('[aria-invalid]:focus');
      expect(await refused.inputValue()).toBe('900');
      expect(await page.locator('.input', { has: refused }).innerText()).toContain('500');
      if (javaScriptEnabled) expect(await faultsOf(page)).toEqual([]);
      await refused.fill('5');
      await send(page, 'Approve');

      const [mugs, , cap] = REFUND.arguments.items;
      expect((await gate.wait(id)).content).toEqual({
        tool: 'issue_refund',
        arguments: {
          ...REFUND.arguments,
          reason: 'goodwill',
          notify: false,
          receipt_to: 'sam@example.com',
          items: [
            { ...mugs, serials: [9001] },
            { ...cap, amount: 17.25 },
            { sku: '007', quantity: 1, amount: 5, serials: [] },
          ],
        },
      });
    },
  );

  test('a marketing mail is edited beside its preview, and nothing else of its HTML changes', async () => {
    const { ask, gate } = await startSite();
    const { id, link } = await ask(NEWSLETTER, { schema: NEWSLETTER_SCHEMA });
    const page = await visit(link, { viewport: { width: 390, height: 700 } });
    const approve = await page.getByRole('radio', { name: 'Approve' }).boundingBox();
    expect(approve!.y + approve!.height).toBeLessThan(700);

    await press(page, 'Edit');
    await page.getByRole('radio', { name: SUBJECTS[1]! }).check();
    await page.getByLabel('cc', { exact: true }).fill('jo@example.com');
    const wording = page.getByLabel('html wording');
    await wording.fill(
      (await wording.inputValue())
        .replace('40%', '30%')
        .replace('Shop now', 'See the plans')
        .replace('/demo', '/call'),
    );
    await page.frameLocator('.editor iframe').getByText('30% off').waitFor();
    expect(await faultsOf(page)).toEqual([]);

    await press(page, 'Discard edits');
    await press(page, 'Undo');
    await page.frameLocator('.editor iframe').getByText('See the plans').waitFor();
    await send(page, 'Approve');
    expect((await gate.wait(id)).content).toEqual({
      ...NEWSLETTER,
      subject: SUBJECTS[1],
      cc: 'jo@example.com',
      html: NEWSLETTER.html
        .replace('40%', '30%')
        .replace('Shop now', 'See the plans')
        .replace('/demo', '/call'),
    });
  });

  test('values that a date, number or address input would rewrite come back untouched, and JSON makes the rest', async () => {
    const { ask, gate } = await startSite();
    const content = {
      on: '0001-01-01',
      to: 'sam@xn--bcher-kva.example',
      tiny: 1e-300,
      big: 1e21,
      ids: [1, 2],
    };
    const schema = { properties: { on: { format: 'date' }, to: { format: 'email' } } };
    const { id, link } = await ask(content, { schema });
    const page = await visit(link);
    await press(page, 'Edit');
    await press(page, 'Edit as JSON');
    await page.getByLabel('JSON', { exact: true }).fill(JSON.stringify({ ...content, more: { a: null } }));
    await send(page, 'Approve');
    expect((await gate.wait(id)).content).toEqual({ ...content, more: { a: null } });
  });
});
