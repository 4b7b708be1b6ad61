import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { GRAPHIQL } from '../../src/server/pages.ts';
import { launchBrowser } from '../support/browser.ts';
import { describeWith } from '../support/describe-with.ts';
import { ROOT, temporaryDirectory } from '../support/paths.ts';
import { startChild } from '../support/processes.ts';
import { cluster, serveInTest } from './harness.ts';
import { open } from './transports.ts';

const EXAMPLES = join(ROOT, 'src/server/graphiql/examples');

it.each(readdirSync(EXAMPLES))('runs the example %s', async (file) => {
  const api = await serveInTest();
  const stream = open('WebSocket', api.url, { query: readFileSync(join(EXAMPLES, file), 'utf8') });
  await expect.poll(() => stream.ended || api.subscriberCount() === 1).toBe(true);

  await api.put(cluster('a', 'UNHEALTHY'));

  await expect.poll(() => stream.results[0]).toEqual({ data: expect.anything() });
});

describeWith('chromium')('GraphiQL in Chromium', () => {
  it('runs a query and a subscription, and asks nothing of other hosts', async () => {
    GRAPHIQL.directory = temporaryDirectory('graphiql');
    const script = join(ROOT, 'scripts/build-graphiql.mjs');
    expect((await startChild(process.execPath, [script, GRAPHIQL.directory]).exited).code).toBe(0);
    const api = await serveInTest();
    await api.put(cluster('edge-a'));
    const browser = await launchBrowser();
    onTestFinished(() => browser.close());
    const page = await browser.newPage({ viewport: { width: 1400, height: 900 } });
    page.setDefaultTimeout(90_000);
    const problems: string[] = [];
    const origins = new Set();
    page.on('request', (request) => origins.add(new URL(request.url()).origin));
    page.on('response', (response) => response.ok() || problems.push(response.url()));
    page.on('pageerror', (error) => problems.push(error.message));
    page.on('console', (line) => line.type() === 'error' && problems.push(line.text()));
    const run = () =>
      page
        .getByRole('button', { name: /^(Run|Execute)/ })
        .first()
        .click();
    const shows = (text) => page.locator('.view-lines').getByText(text).first().waitFor();

    await page.goto(api.url);
    await shows('kubernetesVersion');
    await run();
    await shows('"edge-a"');

    await page.getByText('Transitions', { exact: true }).click();
    await shows('healthTransitioned');
    await run();
    await expect.poll(api.subscriberCount).toBe(1);
    await api.put(cluster('edge-a', 'DEGRADED'));
    await shows('"DEGRADED"');

    expect(problems).toEqual([]);
    expect([...origins]).toEqual([new URL(api.url).origin]);
  }, 300_000);
});
