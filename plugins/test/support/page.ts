import { join } from 'node:path';
import { expect, onTestFinished } from 'vitest';

/** The test fails if the page throws, or asks for anything from outside Backstage. */
export async function openPage(
  browser,
  origin,
  path,
  { user = 'owner', frontend = 'new', prepare = async (_page) => {} } = {},
) {
  const context = await browser.newContext({
    viewport: { width: 1360, height: 900 },
    extraHTTPHeaders: { 'x-example-user': user },
    storageState: {
      cookies: [],
      origins: [{ origin, localStorage: [{ name: 'frontend', value: frontend }] }],
    },
  });
  context.setDefaultTimeout(60_000);
  const page = await context.newPage();
  const faults = [];
  let loads = 0;
  page.on('load', () => (loads += 1));
  page.on('pageerror', (error) => faults.push(error.message));
  await page.route(
    (url) => url.hostname !== '127.0.0.1',
    (route) => {
      faults.push(route.request().url());
      return route.abort();
    },
  );
  onTestFinished(async () => {
    await context.close();
    expect(faults).toEqual([]);
  });
  await prepare(page);
  await page.goto(origin + path);
  const card = page.getByRole('region', { name: 'Health', exact: true });
  return {
    page,
    card,
    loads: () => loads,
    verdict: () => card.getByRole('status').textContent(),
    greens: () => page.locator('[data-status=HEALTHY]').count(),
    row: (table, text) =>
      page
        .getByRole('table', { name: table, exact: true })
        .getByRole('row')
        .filter({ hasText: text }),
    /** Set FLEETPULSE_SCREENSHOTS to a folder to keep them. */
    async screenshot(name) {
      const folder = process.env.FLEETPULSE_SCREENSHOTS;
      if (folder) await page.screenshot({ path: join(folder, `backstage-${name}.png`) });
    },
  };
}
