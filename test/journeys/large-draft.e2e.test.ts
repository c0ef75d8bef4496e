import type { Page } from 'playwright-core';
import { describe, expect, test } from 'vitest';
import { faultsOf } from '../support/accessibility.ts';
import { lacks } from '../support/programs.ts';
import { press, send, useBrowser } from '../support/review-page.ts';
import { startSite } from '../web/setup.ts';

const ROWS = Array.from({ length: 100 }, (_none, n) => ({ sku: `sku-${n}`, price: n }));
const input = (page: Page, label: string) => page.getByLabel(`rows › ${label}`, { exact: true });
const rowOf = (page: Page, text: string) =>
  page.locator('.editor .field', { has: page.getByText(text, { exact: true }) });
const editBeside = (page: Page, text: string) => rowOf(page, text).getByRole('button').click();
const topOfFocus = async (page: Page) => (await page.locator('.editor input:focus').boundingBox())!.y;

describe.skipIf(lacks('chromium'))('a draft of very many values, in a browser', () => {
  const visit = useBrowser();

  async function inInbox(site: Awaited<ReturnType<typeof startSite>>, reviewer: string, id: string) {
    const { cookie, home } = await site.reviewer(reviewer);
    const page = await visit('about:blank');
    const [name, value] = cookie.split('=') as [string, string];
    await page.context().addCookies([{ name, value, url: site.url }]);
    await page.goto(`${home}/reviews/${id}`);
    return page;
  }

  test.each([true, false])(
    'is shown whole, and edited in places far apart (scripts: %s)',
    async (javaScriptEnabled) => {
      const { ask, gate } = await startSite();
      const { id, link } = await ask({ rows: ROWS });
      const page = await visit(link, { javaScriptEnabled });
      expect(await page.locator('.reading .words').allTextContents()).toEqual(
        ROWS.flatMap(({ sku, price }) => [sku, String(price)]),
      );
      expect(await page.locator('.editor').count()).toBe(0);
      await page.locator('#add-comment').click();
      await page.locator('[name=comment-text]').fill('Two prices were wrong.');
      await page.locator('h1').scrollIntoViewIfNeeded();

      await page.locator('#edit').click();
      await input(page, '2 › price').fill('1.5');
      await press(page, 'Remove rows › 3');
      await page.getByText('will be removed').waitFor();
      await editBeside(page, 'sku-99');
      await input(page, '100 › price').fill('7.5');
      expect(await input(page, '2 › price').inputValue()).toBe('1.5');
      expect(await input(page, '2 › sku').count()).toBe(0);
      await press(page, 'Add to rows');
      await input(page, '101 › sku').fill('new');
      await input(page, '101 › price').fill('3');
      await editBeside(page, 'sku-50');
      await input(page, '51 › sku').fill('fifty');
      if (javaScriptEnabled) expect(await faultsOf(page)).toEqual([]);
      await send(page, 'Approve');

      const rows = ROWS.with(1, { sku: 'sku-1', price: 1.5 })
        .with(50, { sku: 'fifty', price: 50 })
        .with(99, { sku: 'sku-99', price: 7.5 })
        .toSpliced(2, 1);
      expect(await gate.wait(id)).toMatchObject({
        content: { rows: [...rows, { sku: 'new', price: 3 }] },
        comments: [{ text: 'Two prices were wrong.' }],
      });
    },
  );

  test('Edit beside a value keeps it in place, also on a double click, and a reload keeps every edit', async () => {
    const { ask, statusOf } = await startSite();
    const { id, link } = await ask({ rows: ROWS });
    const page = await visit(link);
    await page.locator('#edit').click();
    await input(page, '1 › price').fill('lots');

    const row = rowOf(page, 'sku-70');
    await row.evaluate((element) => element.scrollIntoView({ block: 'center' }));
    const { y } = (await row.boundingBox())!;
    await row.getByRole('button').dblclick();
    await input(page, '71 › sku').and(page.locator(':focus')).waitFor();
    expect(Math.abs((await topOfFocus(page)) - y)).toBeLessThan(60);
    await input(page, '71 › sku').fill('seventy');

    await page.reload();
    expect(await input(page, '71 › sku').inputValue()).toBe('seventy');
    expect(await input(page, '72 › sku').inputValue()).toBe('sku-71');
    expect(await page.getByText('will be removed').count()).toBe(0);
    await page.getByRole('radio', { name: 'Approve' }).check();
    await page.locator('#send').click();
    expect(await page.locator('[aria-invalid]:focus').inputValue()).toBe('lots');
    expect(await statusOf(id)).toBe('pending');
  });

  test('Edit keeps the place, and letters typed while it loads are no shortcuts', async () => {
    const site = await startSite();
    const id = await site.askInbox({ rows: ROWS });
    const page = await inInbox(site, 'Ana', id);
    await page
      .getByText('sku-60', { exact: true })
      .evaluate((cell) => cell.scrollIntoView({ block: 'center' }));

    let letThrough = () => {};
    const held = new Promise<void>((resolve) => (letThrough = resolve));
    await page.route('**/*', (route) => held.then(() => route.continue()));
    await page.keyboard.press('e');
    await page.locator('main[inert]').waitFor();
    await page.keyboard.type('a');
    expect(await page.locator('[name=choice]:checked').count()).toBe(0);
    letThrough();

    expect(await page.locator('.editor input:focus').inputValue()).toMatch(/^sku-[45]\d$/);
    const y = await topOfFocus(page);
    expect(y > 0 && y < page.viewportSize()!.height).toBe(true);

    await page.keyboard.press('Escape');
    await rowOf(page, 'sku-90').evaluate((row) => row.scrollIntoView());
    await page.keyboard.press('e');
    await input(page, '91 › sku').waitFor();
    expect(await page.locator('.editor :focus').inputValue()).toMatch(/^(sku-)?9\d$/);
  });

  test('Edit opens the long value that is being read, or the one whose words are selected', async () => {
    const { ask } = await startSite();
    const { link } = await ask({ rows: ROWS, body: 'One more line.\n'.repeat(120) });
    const page = await visit(link);
    await page.getByText('One more line.').evaluate((text) => text.scrollIntoView({ block: 'center' }));
    await page.locator('#edit').click();
    await page.getByLabel('body', { exact: true }).and(page.locator(':focus')).waitFor();
    const { y, height } = (await page.locator(':focus').boundingBox())!;
    expect(y < 0 && y + height > page.viewportSize()!.height).toBe(true);

    const phone = await visit(link, { viewport: { width: 390, height: 700 } });
    await phone
      .getByText('sku-60', { exact: true })
      .evaluate((text) => text.scrollIntoView({ block: 'center' }));
    await phone.getByText('sku-60', { exact: true }).selectText();
    await phone.locator('#edit-here').click();
    expect(await phone.locator('.editor input:focus').inputValue()).toBe('sku-60');
  });

  test('Edit after a colleague has saved shows that the text changed, and keeps what no longer fits', async () => {
    const site = await startSite();
    const id = await site.askInbox({ rows: ROWS });
    const [ana, bo] = [await inInbox(site, 'Ana', id), await inInbox(site, 'Bo', id)];
    await ana.locator('#edit').click();
    await input(ana, '1 › sku').fill('mine');
    await bo.locator('#edit').click();
    await press(bo, 'Remove rows › 5');
    await bo.getByText('will be removed').waitFor();
    await bo.getByRole('radio', { name: 'Decide later' }).check();
    await bo.locator('#send').click();
    await bo.getByText('Saved.').waitFor();

    await editBeside(ana, 'sku-90');
    const { y } = (await ana.getByText('The text has changed since you saw it').boundingBox())!;
    expect(y > 0 && y < ana.viewportSize()!.height).toBe(true);
    expect(await ana.locator('.editor :focus').count()).toBe(0);

    await editBeside(ana, 'sku-30');
    await input(ana, '30 › sku').fill('thirty');
    expect(await ana.locator('#unsent').innerText()).toContain('mine');
    await ana.getByRole('radio', { name: 'Approve' }).check();
    await ana.locator('#send').click();
    await expect.poll(() => site.statusOf(id)).toBe('approved');
    expect((await site.gate.wait(id)).content).toEqual({
      rows: ROWS.with(30, { sku: 'thirty', price: 30 }).toSpliced(4, 1),
    });
  });
});
