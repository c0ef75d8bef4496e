import type { Page } from 'playwright-core';
import { describe, expect, test } from 'vitest';
import { startCampaignGate } from '../channels/email/campaign-gate.ts';
import { DANA } from '../channels/email/mail-gate.ts';
import { faultsOf } from '../support/accessibility.ts';
import { IN_FIREFOX } from '../support/browser.ts';
import { githubToken } from '../support/made-up-secrets.ts';
import { lacks } from '../support/programs.ts';
import { press, send, useBrowser } from '../support/review-page.ts';
import { NEWSLETTER, NEWSLETTER_SCHEMA, REFUND, REFUND_SCHEMA, SUBJECTS } from '../web/drafts.ts';
import { startSite } from '../web/setup.ts';

describe.skipIf(lacks('chromium'))('in a browser', () => {
  const visit = useBrowser();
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

  test('a mistyped number is refused as it was typed, also after a reload', async () => {
    const { ask, statusOf } = await startSite();
    const { id, link } = await ask({ limit: 12 }, { schema: { properties: { limit: { type: 'number' } } } });
    const page = await visit(link);
    await press(page, 'Edit');
    await page.getByLabel('limit').press('Control+a');
    await page.keyboard.type('1,5');
    await page.reload();
    await page.locator('.editing').waitFor();
    expect(await page.getByLabel('limit').inputValue()).toBe('1,5');
    await page.getByRole('radio', { name: 'Approve' }).check();
    await page.locator('#send').click();
    await page.getByText('Your answer was not sent').waitFor();
    expect(await page.locator('.input .problem').innerText()).toBe('Enter a number.');
    expect(await statusOf(id)).toBe('pending');
  });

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

  test("a double click on Edit leaves the editor open, and a long mail's preview goes to what is typed", async () => {
    const { ask } = await startSite();
    const html = Array.from({ length: 80 }, (_none, line) => `<p>Line ${line}.</p>`).join('');
    const page = await visit((await ask({ ...NEWSLETTER, html })).link);
    // Firefox's driver sends a double click as two single clicks, of which the second would press Discard.
    await page.getByRole('button', { name: 'Edit', exact: true }).click({ clickCount: IN_FIREFOX ? 1 : 2 });
    const wording = page.getByLabel('html wording');
    const preview = page.frameLocator('.editor iframe');
    await preview.getByText('Line 60.').waitFor();
    await wording.fill((await wording.inputValue()).replace('Line 60.', 'Changed.'));
    const isInSight = (line: Element) => line.getBoundingClientRect().bottom < innerHeight;
    expect(await preview.getByText('Changed.').evaluate(isInSight)).toBe(true);
  });

  test('without a schema, lists grow and shrink with their types, and a doubtful edit takes a second press', async () => {
    const { ask, gate, statusOf } = await startSite();
    const links = [{ label: 'Ticket 4821', url: 'https://help.example.com/4821' }];
    const lines = [
      { sku: 'A', count: 1 },
      { sku: 'B', count: 2 },
    ];
    const content = { body: 'Thanks.', byAccount: { 1001: 500 }, orders: [1042, 1043], ids: [], lines };
    const { id, link } = await ask(content, { links });
    const page = await visit(link);
    const ticket = page.getByRole('link', { name: 'Ticket 4821' });
    expect(await ticket.getAttribute('href')).toBe(links[0]!.url);
    expect(await page.locator('li', { has: ticket }).innerText()).toContain('help.example.com');

    await press(page, 'Edit');
    await page.keyboard.press('Control+End');
    await page.keyboard.type('\n\nBye, {{name}}');
    await page.getByLabel('byAccount › 1001').fill('450');
    await page.getByRole('textbox', { name: /^orders/ }).fill('1043\n1044');
    await page.getByRole('textbox', { name: /^ids/ }).fill('7');
    await page.getByRole('combobox', { name: /ids/ }).selectOption('number');
    await expect.poll(() => page.locator('.edited > .name').allInnerTexts()).toHaveLength(5);
    await press(page, 'Remove lines › 1');
    await press(page, 'Add to lines');
    await page.getByLabel('lines › 3 › sku').fill('9');
    await page.getByLabel('lines › 3 › count').fill('9');
    await page.getByRole('radio', { name: 'Approve' }).check();
    await page.locator('#send').click();
    await page.getByText(/\{\{name\}\}.* If that is what you mean/).waitFor();
    expect(await statusOf(id)).toBe('pending');
    await send(page, 'Approve');
    expect((await gate.wait(id)).content).toEqual({
      body: 'Thanks.\n\nBye, {{name}}',
      byAccount: { 1001: 450 },
      orders: [1043, 1044],
      ids: [7],
      lines: [lines[1], { sku: '9', count: 9 }],
    });
  });

  test('a masked credential is shown on request, is marked when damaged, and comes back whole through an edit', async () => {
    const { gate, mail } = await startCampaignGate();
    const token = githubToken();
    const { id } = await gate.open({ command: `deploy --token ${token} --env live` }, 'all', DANA);
    const page = await visit((await mail.waitForMessage(DANA)).links.find((url) => url.includes('/r/'))!);
    expect(await page.locator('main').innerText()).not.toContain(token);
    await page.getByText(/^Reveal/).click();
    expect(await page.locator('#masks').innerText()).toContain(token);

    await press(page, 'Edit');
    const command = page.getByRole('textbox', { name: 'command' });
    const masked = await command.inputValue();
    await command.fill(masked.replace(/.. --env/, ' --env'));
    await page.getByRole('radio', { name: 'Approve' }).check();
    await page.locator('#send').click();
    await page.getByText('Your answer was not sent').waitFor();
    expect(await page.locator('.input .problem').innerText()).toContain('is not a whole mask');

    await command.fill(masked.replace('--env live', '--env test'));
    await send(page, 'Approve');
    expect((await gate.wait(id!)).content).toEqual({ command: `deploy --token ${token} --env test` });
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
