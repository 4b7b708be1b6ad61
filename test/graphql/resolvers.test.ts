import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { FleetpulseError } from '../../src/model/errors.ts';
import { cluster, serve, serveInTest } from '../server/harness.ts';
import { ask, codesOf, TRANSPORTS } from '../server/transports.ts';
import { world } from './world.ts';

const INSTANT = expect.stringMatching(/^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{3}Z$/);

describe('a fleet with every kind of subject', () => {
  let api;
  beforeAll(async () => {
    api = await serve();
    await api.put(...world('HEALTHY'));
    await api.put(...world('DEGRADED'));
  });
  afterAll(() => api.close());

  it('gives a verdict with its cause and its age', async () => {
    const { cluster } = await api.query(`{ cluster(name: "prod-oak") { id labels { key value } via
      health { status stale since observedAt causeCount causes { status } none: causes(first: 0) { status } } } }`);

    expect(cluster).toEqual({
      id: 'cluster:prod-oak',
      labels: [{ key: 'env', value: 'prod' }],
      via: [],
      health: {
        status: 'DEGRADED',
        stale: false,
        since: INSTANT,
        observedAt: INSTANT,
        causeCount: 1,
        causes: [{ status: 'DEGRADED' }],
        none: [],
      },
    });
  });

  it('pages with cursors, and takes null for an absent argument', async () => {
    const query = `query ($after: String) { clusters(first: 2, after: $after, filter: {names: null, stale: null}) {
      totalCount edges { cursor node { name } } pageInfo { hasNextPage endCursor } } }`;

    const first = (await api.query(query, { after: null })).clusters;
    const second = (await api.query(query, { after: first.pageInfo.endCursor })).clusters;

    expect([...first.edges, ...second.edges].map(({ node }) => node.name)).toEqual([
      'prod-elm',
      'prod-oak',
      'test-fir',
    ]);
    expect(first.pageInfo).toEqual({ hasNextPage: true, endCursor: first.edges[1].cursor });
    expect(second).toMatchObject({ totalCount: 3, pageInfo: { hasNextPage: false } });
  });

  it("keeps a cluster's lists within that cluster, whatever the filter names", async () => {
    const { cluster } = await api.query(`{ cluster(name: "prod-oak") {
      workloads { nodes { name kind cluster { name } } }
      other: workloads(filter: {clusterNames: ["prod-elm"]}) { totalCount } } }`);

    expect(cluster.workloads.nodes).toEqual(
      ['app-oakblue-x', 'app-oakred-x'].map((name) => ({
        name,
        kind: 'Deployment',
        cluster: { name: 'prod-oak' },
      })),
    );
    expect(cluster.other.totalCount).toBe(0);
  });

  it('reads history backwards, and from an instant', async () => {
    const query = `query ($since: DateTime) {
      healthTransitions(last: 1, filter: {subjectIds: ["cluster:prod-oak"], since: $since}) {
        nodes { at from to subject { __typename } } pageInfo { hasPreviousPage } } }`;

    expect((await api.query(query)).healthTransitions).toEqual({
      nodes: [{ at: INSTANT, from: 'HEALTHY', to: 'DEGRADED', subject: { __typename: 'Cluster' } }],
      pageInfo: { hasPreviousPage: true },
    });
    expect(
      (await api.query(query, { since: '2999-01-01T00:00:00Z' })).healthTransitions.nodes,
    ).toEqual([]);
    for (const since of ['2026-01-01', '2026-02-30T00:00:00Z', '2026-01-01T00:00:00', 5]) {
      expect(codesOf(await api.request(query, { since }))).toEqual(['BAD_USER_INPUT']);
    }
  });

  it('gives a timeline in seconds', async () => {
    const { timeline } = (
      await api.query(
        '{ cluster(name: "prod-oak") { timeline(windowSeconds: 3600) { from to upSeconds unknownSeconds } } }',
      )
    ).cluster;

    expect(Date.parse(timeline.to) - Date.parse(timeline.from)).toBe(3_600_000);
    expect(timeline.upSeconds + timeline.unknownSeconds).toBeCloseTo(3600);
  });

  it('resolves references by every key, in order', async () => {
    const place = { clusterName: 'prod-oak', namespace: 'ns-red' };
    const expected = [
      [{ __typename: 'Cluster', id: 'cluster:prod-elm' }, 'prod-elm'],
      [{ __typename: 'Cluster', name: 'prod-oak' }, 'prod-oak'],
      [{ __typename: 'Cluster', name: 'missing' }, undefined],
      [{ __typename: 'Addon', id: 'addon:prod-elm/addon-elm-x' }, 'addon-elm-x'],
      [{ __typename: 'Addon', clusterName: 'prod-oak', name: 'addon-oak-x' }, 'addon-oak-x'],
      [
        { __typename: 'ManagedResource', id: 'managedresource:prod-oak/ns-red/mr-oakred-x' },
        'mr-oakred-x',
      ],
      [{ __typename: 'ManagedResource', ...place, name: 'mr-oakred-x' }, 'mr-oakred-x'],
      [{ __typename: 'HealthScope', id: 'scope:scope-0-x' }, 'scope-0-x'],
      [
        { __typename: 'Workload', id: 'workload:prod-oak/ns-red/Deployment.apps/app-oakred-x' },
        'app-oakred-x',
      ],
      [{ __typename: 'Workload', id: 'cluster:prod-oak' }, undefined],
      [{ __typename: 'Health', status: 'HEALTHY' }, undefined],
    ];

    const { data, errors } = await api.request(
      'query ($all: [_Any!]!) { _entities(representations: $all) { ... on HealthSubject { name } } }',
      { all: expected.map(([reference]) => reference) },
    );

    expect(data._entities.map((entity) => entity?.name)).toEqual(expected.map(([, name]) => name));
    expect(errors).toMatchObject([
      { path: ['_entities', 10], extensions: { code: 'INVALID_INPUT' } },
    ]);
  });

  it('blames the client for a null where a number is needed', async () => {
    const result = await api.request('query ($n: Int) { clusters(first: $n) { totalCount } }', {
      n: null,
    });

    expect(codesOf(result)).toEqual(['BAD_USER_INPUT']);
  });
});

it('names regions only to a caller who may read the whole fleet', async () => {
  const api = await serveInTest({ tokens: { all: {}, some: { clusters: ['prod-*'] } } });
  api.state.regions = [
    { name: 'eu', connected: false, problem: { reason: 'Lost', message: 'Refused' } },
  ];
  const as = async (token) =>
    (await api.query('{ fleetGateway { callerName regions { name message } } }', {}, { token }))
      .fleetGateway;

  expect(await as('all')).toMatchObject({ regions: [{ name: 'eu', message: 'Refused' }] });
  expect(await as('some')).toEqual({ callerName: expect.stringContaining('some'), regions: [] });
});

it.each(TRANSPORTS)('logs a fault and shows none of it over %s', async (transport) => {
  const api = await serveInTest({
    patchView: () => ({
      gaps() {
        throw new TypeError('secret detail');
      },
      timeline: () =>
        Promise.reject(new FleetpulseError('STORE_UNAVAILABLE', 'At secret.internal')),
    }),
  });
  await api.put(cluster('a'));

  const result = await ask(transport, api.url, {
    query: '{ cluster(name: "a") { gaps { what } } clusters { nodes { name timeline { to } } } }',
  });

  expect(result.data).toEqual({
    cluster: null,
    clusters: { nodes: [{ name: 'a', timeline: null }] },
  });
  expect(codesOf(result).toSorted()).toEqual(['INTERNAL_SERVER_ERROR', 'STORE_UNAVAILABLE']);
  expect(result.errors).toContainEqual(expect.objectContaining({ path: ['cluster', 'gaps'] }));
  expect(JSON.stringify(result)).not.toMatch(/secret|stack|\.ts/);
  expect(JSON.stringify(api.logs)).toContain('secret detail');
});
