/** How long after a bare watch a subscriber hears of a change. */

import { EventEmitter, once } from 'node:events';
import type { IncomingMessage } from 'node:http';
import { get } from 'node:https';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import { createClient } from 'graphql-ws';
import { WebSocket } from 'ws';
import type { Json } from '../../test/support/admin.ts';
import type { Plane } from '../../test/support/lab.ts';
import type { Row } from '../support/bench.ts';
import { deployment, deploymentStatus } from '../support/fleets.ts';
import { percentile } from '../support/load.ts';
import { rounded } from '../support/report.ts';

const CHANGES = 400;
const PAUSE_MS = 25;
const SUBSCRIPTION = `subscription {
  healthTransitioned(filter: { kinds: [WORKLOAD] }) { transition { to } }
}`;

/** Emits `watch true` when a Deployment turns available, and `watch false` when it stops. */
async function watchBare(plane: Plane, arrivals: EventEmitter): Promise<() => unknown> {
  const path = '/apis/apps/v1/deployments';
  const { resourceVersion } = (await plane.call('GET', path)).metadata;
  const request = get(`${plane.url}${path}?watch=true&resourceVersion=${resourceVersion}`, {
    ca: plane.ca,
    headers: { authorization: `Bearer ${plane.token}` },
  });
  const [response] = (await once(request, 'response')) as [IncomingMessage];
  createInterface(response)
    .on('line', (line) =>
      arrivals.emit(`watch ${JSON.parse(line).object.status.readyReplicas > 0}`),
    )
    .on('error', () => {});
  return () => request.destroy();
}

function subscribe(url: string, arrivals: EventEmitter): () => unknown {
  const client = createClient({ url: url.replace('http', 'ws'), webSocketImpl: WebSocket });
  client.subscribe<Json>(
    { query: SUBSCRIPTION },
    {
      next({ data }) {
        const { transition } = data.healthTransitioned;
        if (transition) arrivals.emit(`subscriber ${transition.to === 'HEALTHY'}`);
      },
      error: (error) => arrivals.emit('error', error),
      complete() {},
    },
  );
  return () => client.dispose();
}

export const latency: Row = async (bench) => {
  const { gateway, plane } = await bench.realFleet();
  const arrivals = new EventEmitter();
  const closers = [await watchBare(plane, arrivals), subscribe(gateway.url, arrivals)];
  await sleep(1000);

  async function change(healthy: boolean) {
    const startMs = performance.now();
    const arrival = (who: string) =>
      once(arrivals, `${who} ${healthy}`, { signal: AbortSignal.timeout(30_000) }).then(
        () => performance.now() - startMs,
      );
    const [watchMs, subscriberMs] = await Promise.all([
      arrival('watch'),
      arrival('subscriber'),
      plane.patchStatus(deployment('service-0'), deploymentStatus(healthy ? 2 : 0)),
    ]);
    return { watchMs, lateMs: subscriberMs - watchMs };
  }

  const samples: { watchMs: number; lateMs: number }[] = [];
  await bench.launcher.profile(gateway, 'latency', async () => {
    for (let n = 0; n < CHANGES; n++) {
      samples.push(await change(n % 2 === 1));
      await sleep(PAUSE_MS);
    }
  });
  for (const close of closers) await close();
  const late = samples.map(({ lateMs }) => lateMs);
  const watch = samples.map(({ watchMs }) => watchMs);
  return [
    {
      work: "A workload's change to a subscriber, after a bare watch has it",
      measured: rounded`p99 ${percentile(late, 99)} ms, median ${percentile(late, 50)}`,
      baseline: rounded`p99 ${percentile(watch, 99)} ms from write to watch`,
      target: 'p99 at most 50 ms',
      met: percentile(late, 99) <= 50,
    },
  ];
};
