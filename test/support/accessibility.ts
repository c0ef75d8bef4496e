import axe from 'axe-core';
import type { Page } from 'playwright-core';

/** What axe finds, and whether the page is wider than its window. */
export async function faultsOf(page: Page) {
  await page.evaluate(axe.source);
  const { violations } = await page.evaluate<axe.AxeResults>('axe.run({ iframes: false })');
  const overflows = await page.evaluate(() => document.documentElement.scrollWidth > innerWidth);
  return [
    ...violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`)),
    ...(overflows ? ['scrolls sideways'] : []),
  ];
}
