/** HTTP load, and the arithmetic on its results. */

import { setTimeout as sleep } from 'node:timers/promises';
import { Pool } from 'undici';

const CONNECTIONS = 8;

const OVERVIEW = `query Overview {
  clusters(first: 1000, orderBy: SEVERITY) {
    totalCount
    counts { healthy degraded unhealthy unknown }
    nodes { name kubernetesVersion health { status reason message since observedAt stale } }
  }
}`;

export const SAME_OVERVIEW = JSON.stringify({ query: OVERVIEW });

let nonce = 0;

/** An unused variable makes each request new to the response cache, and changes nothing else. */
export function freshOverview(): string {
  return JSON.stringify({ query: OVERVIEW, variables: { nonce: ++nonce } });
}

function post(pool: Pool, body: string) {
  const headers = { 'content-type': 'application/json' };
  return pool.request({ path: '/graphql', method: 'POST', headers, body });
}

export async function answerTo(origin: string, body: string): Promise<string> {
  const pool = new Pool(origin);
  try {
    return await (await post(pool, body)).body.text();
  } finally {
    await pool.close();
  }
}

/** Reads a whole answer without parsing it. A quick refusal must never count as one. */
async function ask(pool: Pool, body: string): Promise<void> {
  const response = await post(pool, body);
  let start: string | undefined;
  for await (const chunk of response.body) start ??= chunk.toString('utf8', 0, 200);
  if (!start?.startsWith('{"data":{"clusters":{')) throw new Error(`Not an overview: ${start}`);
}

/** Keeps every connection busy. Resolves with the number of answers. */
export async function saturate(origin: string, body: () => string, forMs: number) {
  const pool = new Pool(origin, { connections: CONNECTIONS });
  const endMs = performance.now() + forMs;
  let answers = 0;
  async function keepAsking() {
    for (; performance.now() < endMs; answers++) await ask(pool, body());
  }
  await Promise.all(Array.from({ length: CONNECTIONS }, keepAsking));
  await pool.close();
  return answers;
}

/** Asks on a schedule, not after each answer, so that a stall counts for all that it delays. */
export async function overviewLatenciesMs(origin: string, everyMs: number, count: number) {
  const pool = new Pool(origin, { connections: CONNECTIONS });
  const latencies: number[] = [];
  const asked: Promise<unknown>[] = [];
  const firstMs = performance.now();
  for (let index = 0; index < count; index++) {
    await sleep(Math.max(0, firstMs + index * everyMs - performance.now()));
    const startMs = performance.now();
    const answer = ask(pool, freshOverview()).then(() =>
      latencies.push(performance.now() - startMs),
    );
    asked.push(answer);
    // The failure is thrown below.
    answer.catch(() => {});
  }
  await Promise.all(asked).finally(() => pool.close());
  return latencies;
}

/** Runs `work`, and gives the longest that /healthz took meanwhile: the event loop's worst stall. */
export async function longestStallMs(origin: string, work: () => Promise<unknown>) {
  const pool = new Pool(origin, { connections: 1 });
  const done = new AbortController();
  let longestMs = 0;
  async function poll() {
    while (!done.signal.aborted) {
      const startMs = performance.now();
      await (await pool.request({ path: '/healthz', method: 'GET' })).body.dump();
      longestMs = Math.max(longestMs, performance.now() - startMs);
      await sleep(20);
    }
  }
  await Promise.all([poll(), work().finally(() => done.abort())]).finally(() => pool.close());
  return longestMs;
}

/** By nearest rank. */
export function percentile(values: readonly number[], percent: number): number {
  const rank = Math.max(1, Math.ceil((values.length * percent) / 100));
  return values.toSorted((a, b) => a - b)[rank - 1] ?? Number.NaN;
}

/** One metric of the gateway's /metrics. Throws if it has no sample. */
export async function samplesOf(origin: string, name: string) {
  const text = await (await fetch(`${origin}/metrics`)).text();
  const lines = [...text.matchAll(new RegExp(`^${name}(\\{.*\\})? (\\S+)$`, 'gm'))];
  if (lines.length === 0) throw new Error(`There is no metric ${name}`);
  return lines.map(([, labels = '', value]) => ({ labels, value: Number(value) }));
}

export async function metricOf(origin: string, name: string): Promise<number> {
  return (await samplesOf(origin, name))[0].value;
}
