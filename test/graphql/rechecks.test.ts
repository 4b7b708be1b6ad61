import { describe, expect, it } from 'vitest';
import { cluster, serveInTest, workload } from '../server/harness.ts';
import { codesOf } from '../server/transports.ts';

const RECHECK = `mutation ($input: RecheckInput!) { recheckHealth(input: $input) {
  results { completed subject { name health { status } } } errors { code subjectId } } }`;
const onDemand = (seconds) =>
  `{ cluster(name: "a") { health(maxAgeSeconds: ${seconds}) { status } } }`;
const batches = (api) =>
  api.checks.map((batch) => batch.map(({ name }) => name).toSorted()).toSorted();

async function serveFleet(options = {}) {
  const api = await serveInTest(options);
  await api.put(
    cluster('a'),
    cluster('b'),
    workload('a', 'shop', 'cart'),
    workload('a', 'shop', 'till'),
    workload('b', 'shop', 'feed'),
  );
  return api;
}

/** Checks hang until the function is called. */
function holdChecks(api) {
  let release;
  const held = new Promise((resolve) => (release = resolve));
  api.onCheck(() => held);
  return release;
}

describe('health(maxAgeSeconds:)', () => {
  it('costs no check when it is absent, or the evidence is young enough', async () => {
    const api = await serveFleet();

    await api.query('{ healthSubjects { nodes { health { status } } } }');
    await api.query(onDemand(null));
    await api.query(onDemand(3600));

    expect(api.checks).toEqual([]);
  });

  it('gives the verdict of the check, every time that it is asked', async () => {
    const api = await serveFleet();
    for (const status of ['UNHEALTHY', 'DEGRADED']) {
      api.onCheck(() => api.put(cluster('a', status)));

      expect((await api.query(onDemand(0))).cluster.health.status).toBe(status);
    }
  });

  it('checks stale evidence, however young', async () => {
    const api = await serveFleet();
    await api.loseSightOf('b');

    await api.query('{ workloads { nodes { health(maxAgeSeconds: 3600) { status } } } }');

    expect(batches(api)).toEqual([['feed']]);
  });

  it('makes one batch for each cluster, across fields, nesting and references', async () => {
    const api = await serveFleet();

    await api.query(`{
      clusters { nodes { ...Fresh workloads { nodes { ...Fresh } } } }
      workloads { nodes { ...Fresh cluster { ...Fresh } } }
      _entities(representations: [{__typename: "Cluster", name: "b"}]) { ...Fresh }
    } fragment Fresh on HealthSubject { health(maxAgeSeconds: 0) { status } }`);

    expect(batches(api)).toEqual([
      ['a', 'cart', 'till'],
      ['b', 'feed'],
    ]);
  });

  it('gives the cached verdict after 10 s, and holds up no other query meanwhile', async () => {
    const api = await serveFleet();
    const release = holdChecks(api);
    const startMs = performance.now();

    const waiting = api.query(onDemand(0));
    await expect.poll(() => api.checks).toHaveLength(1);
    await api.query(onDemand(null));

    expect((await waiting).cluster.health.status).toBe('HEALTHY');
    expect(performance.now() - startMs).toBeGreaterThan(9500);
    release();
  });

  it('gives the cached verdict to a caller who may only read', async () => {
    const api = await serveFleet({ tokens: { reader: { actions: ['read'] } } });

    const data = await api.query(onDemand(0), {}, { token: 'reader' });

    expect(data.cluster.health.status).toBe('HEALTHY');
    expect(api.checks).toEqual([]);
  });

  it('must not be negative', async () => {
    expect(codesOf(await (await serveFleet()).request(onDemand(-1)))).toEqual(['INVALID_INPUT']);
  });
});

describe('recheckHealth', () => {
  it('checks what it may, once each, and says why not the rest', async () => {
    const grants = [{ clusters: ['a'] }, { clusters: ['b'], actions: ['read'] }];
    const api = await serveFleet({ tokens: { ann: grants } });
    api.onCheck(() => api.put(cluster('a', 'UNHEALTHY')));
    const ids = ['cluster:a', 'cluster:a', 'cluster:b', 'cluster:c'];

    const { recheckHealth } = await api.query(RECHECK, { input: { ids } }, { token: 'ann' });

    expect(recheckHealth).toEqual({
      results: [{ completed: true, subject: { name: 'a', health: { status: 'UNHEALTHY' } } }],
      errors: [
        { code: 'NOT_FOUND', subjectId: 'cluster:c' },
        { code: 'FORBIDDEN', subjectId: 'cluster:b' },
      ],
    });
    expect(api.logs).toContainEqual(
      expect.objectContaining({ caller: expect.stringContaining('ann') }),
    );
  });

  it('only queues the checks when waitSeconds is 0', async () => {
    const api = await serveFleet();
    const release = holdChecks(api);

    const { recheckHealth } = await api.query(RECHECK, {
      input: { kind: 'WORKLOAD', waitSeconds: 0 },
    });

    expect(recheckHealth.results.map(({ completed }) => completed)).toEqual([false, false, false]);
    await expect.poll(() => batches(api)).toEqual([['cart', 'till'], ['feed']]);
    release();
  });

  it('refuses wrong input, and names at most 1,000 subjects', async () => {
    const api = await serveFleet();
    const codesFor = async (input) =>
      (await api.query(RECHECK, { input })).recheckHealth.errors.map(({ code }) => code);
    const many = Array.from({ length: 1001 }, (_, i) => workload('a', 'many', `w${i}`));
    await api.put(...many);
    const ids = many.map(({ id }) => id);

    for (const input of [
      {},
      { filter: {} },
      { ids: [], kind: 'CLUSTER' },
      { kind: 'CLUSTER', waitSeconds: 61 },
      { kind: 'CLUSTER', waitSeconds: -1 },
      { kind: 'CLUSTER', filter: { labelSelector: 'a in' } },
      { kind: 'WORKLOAD', filter: { namespaces: ['many'] } },
      { ids },
    ]) {
      expect(await codesFor(input)).toEqual(['INVALID_INPUT']);
    }
    expect(api.checks).toEqual([]);
    expect(await codesFor({ ids: ids.slice(1), waitSeconds: 60 })).toEqual([]);
  });
});
