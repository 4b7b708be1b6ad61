/** Whether clusters that hang slow down the news of another, or the API. */

import { setTimeout as sleep } from 'node:timers/promises';
import type { Row } from '../support/bench.ts';
import { patiently, REAL_CLUSTERS } from '../support/fleets.ts';
import { overviewLatenciesMs, percentile } from '../support/load.ts';
import { rounded } from '../support/report.ts';

const HUNG = Array.from({ length: REAL_CLUSTERS / 10 }, (_, n) => REAL_CLUSTERS - 1 - n);
const REFUSED = [1, 2, 3, 4, 5];
/** No multiple of the probe interval, so that refusals meet the hung probes at every stage. */
const REFUSAL_SPACING_MS = 3700;
const ASK_EVERY_MS = 10;
const REQUESTS = 3000;

export const outage: Row = async (bench) => {
  const { gateway, links, names } = await bench.realFleet();
  const overviewP99 = async (count: number) =>
    percentile(await overviewLatenciesMs(gateway.origin, ASK_EVERY_MS, count), 99);
  const transitions = gateway.subscribe(
    'subscription { healthTransitioned(filter: { kinds: [CLUSTER] }) { transition { subjectName to } } }',
  );
  await transitions.ready;

  async function refuse(index: number, turn: number): Promise<number> {
    await sleep(turn * REFUSAL_SPACING_MS);
    const startMs = performance.now();
    await links.call('set', 'refuse', [index]);
    await transitions.waitFor(
      ({ transition }) => transition?.subjectName === names[index] && transition.to === 'UNHEALTHY',
    );
    return performance.now() - startMs;
  }

  await overviewP99(REQUESTS / 3);
  const calmMs = await overviewP99(REQUESTS);
  await links.call('set', 'hang', HUNG);
  const [troubledMs, ...flaggedMs] = await bench.launcher.profile(gateway, 'outage', () =>
    Promise.all([overviewP99(REQUESTS), ...REFUSED.map(refuse)]),
  );
  await transitions.close();
  await links.call('set', 'pass', [...HUNG, ...REFUSED]);
  await patiently('the fleet to recover', async () => {
    const { clusters } = await gateway.query('{ clusters { counts { healthy } } }');
    return clusters.counts.healthy === REAL_CLUSTERS;
  });
  const slowestMs = Math.max(...flaggedMs);
  return [
    {
      work: 'A refused cluster is flagged, while 20 of 200 hang',
      measured: rounded`${slowestMs / 1000} s, slowest of ${REFUSED.length}`,
      target: 'within 10 s',
      met: slowestMs <= 10_000,
    },
    {
      work: "The uncached overview's p99 meanwhile",
      measured: rounded`${troubledMs} ms (${troubledMs / calmMs}×)`,
      baseline: rounded`${calmMs} ms when calm`,
      target: 'at most 1.5×',
      met: troubledMs <= 1.5 * calmMs,
    },
  ];
};
