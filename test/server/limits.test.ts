import { getIntrospectionQuery } from 'graphql';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { cluster, serve, serveInTest, workload } from './harness.ts';
import { ask, codesOf, collect, open, socketClient, STREAMING, TRANSPORTS } from './transports.ts';

const times = (count, text) => Array.from({ length: count }, (_, i) => text(i)).join(' ');
const SUBSCRIPTION = { query: 'subscription { healthTransitioned { cursor } }' };
const HEALTH = `health { status lastKnownStatus progressing reason message causeCount evidence rule
  since observedAt stale flapping
  causes { status reason message image object { clusterName apiVersion kind namespace name } } }`;

function ofBytes(bytes) {
  const query = '{ __typename }';
  return { query: query + ' '.repeat(bytes - JSON.stringify({ query }).length) };
}

describe.each(TRANSPORTS)('over %s', (transport) => {
  let api;
  beforeAll(async () => {
    api = await serve({
      limits: { bodyBytes: 4096, tokens: 100, depth: 5, aliases: 3, cost: 2002 },
    });
    await api.put(cluster('a'), workload('a', 'shop', 'cart'));
  });
  afterAll(() => api.close());

  const workloads = (inner) => ({
    query: `{ workloads(first: 1) { nodes { cluster { ${inner} } } } }`,
  });
  const aliased = (count) => ({ query: `{ ${times(count, (i) => `a${i}: __typename`)} }` });
  const tokens = (count) => ({ query: `{ ${times(count - 2, () => '__typename')} }` });
  const page = (fields) => ({
    query: `query ($first: Int!) { clusters(first: $first) { ${fields} } }`,
    variables: { first: 1000 },
  });

  it.each([
    ['BODY_LIMIT_EXCEEDED', ofBytes(4096), ofBytes(4097)],
    ['TOKEN_LIMIT_EXCEEDED', tokens(100), tokens(101)],
    [
      'DEPTH_LIMIT_EXCEEDED',
      workloads('health { status }'),
      workloads('health { causes { reason } }'),
    ],
    ['ALIAS_LIMIT_EXCEEDED', aliased(3), aliased(4)],
    ['COST_LIMIT_EXCEEDED', page('nodes { id name }'), page('totalCount nodes { id name }')],
    ['INVALID_INPUT', page('totalCount'), { ...page('totalCount'), variables: { first: 1001 } }],
  ])('admits a request at the limit, and gives %s just past it', async (code, at, past) => {
    expect(await ask(transport, api.url, at)).toEqual({ data: expect.anything() });
    expect(codesOf(await ask(transport, api.url, past))).toEqual([code]);
  });

  it('counts a fragment wherever it is spread', async () => {
    const query = `{ ...Two cluster(name: "a") { name } ...Two }
      fragment Two on Query { a: __typename b: __typename }`;

    expect(codesOf(await ask(transport, api.url, { query }))).toEqual(['ALIAS_LIMIT_EXCEEDED']);
  });

  it.each([
    ['GRAPHQL_PARSE_FAILED', { query: '{ clusters' }],
    ['GRAPHQL_VALIDATION_FAILED', { query: '{ nothing }' }],
    ['GRAPHQL_VALIDATION_FAILED', { query: '{ ...A } fragment A on Query { ...A }' }],
    ['OPERATION_RESOLUTION_FAILURE', { query: 'query A { __typename } query B { __typename }' }],
    ['BAD_USER_INPUT', { ...page('totalCount'), variables: { first: 'many' } }],
    ['INVALID_INPUT', { query: '{ clusters(filter: {labelSelector: "a in"}) { totalCount } }' }],
  ])('gives %s for %j', async (code, payload) => {
    expect(codesOf(await ask(transport, api.url, payload))).toEqual([code]);
  });

  it.each([
    ['caller', { rechecksPerCallerPerMinute: 2 }],
    ['cluster', { rechecksPerClusterPerMinute: 2 }],
  ])('counts both ways of rechecking against the limit of a %s', async (_who, limits) => {
    const { url, put, checks } = await serveInTest({ limits });
    await put(cluster('a'));
    const onDemand = { query: '{ cluster(name: "a") { health(maxAgeSeconds: 0) { status } } }' };
    const mutation = {
      query: 'mutation { recheckHealth(input: {kind: CLUSTER}) { errors { code } } }',
    };
    const data = { cluster: { health: { status: 'HEALTHY' } } };

    expect(await ask(transport, url, onDemand)).toEqual({ data });
    expect(await ask(transport, url, mutation)).toEqual({
      data: { recheckHealth: { errors: [] } },
    });

    expect(await ask(transport, url, onDemand)).toMatchObject({
      data,
      errors: [{ extensions: { code: 'RATE_LIMITED', retryAfterSeconds: expect.any(Number) } }],
    });
    expect(await ask(transport, url, mutation)).toEqual({
      data: { recheckHealth: { errors: [{ code: 'RATE_LIMITED' }] } },
    });
    expect(checks).toHaveLength(2);
  });
});

describe.each(STREAMING)('subscriptions over %s', (transport) => {
  it('are limited for each caller, over both transports together', async () => {
    const api = await serveInTest({
      limits: { subscriptionsPerCaller: 2 },
      tokens: { ann: {}, bob: {} },
    });
    const [first] = STREAMING.map((each) => open(each, api.url, SUBSCRIPTION, 'ann'));
    await expect.poll(api.subscriberCount).toBe(2);

    const refused = await ask(transport, api.url, SUBSCRIPTION, 'ann');
    expect(codesOf(refused)).toEqual(['SUBSCRIPTION_LIMIT_EXCEEDED']);

    open(transport, api.url, SUBSCRIPTION, 'bob');
    await expect.poll(api.subscriberCount).toBe(3);
    first.stop();
    await expect.poll(api.subscriberCount).toBe(2);
    open(transport, api.url, SUBSCRIPTION, 'ann');
    await expect.poll(api.subscriberCount).toBe(3);
  });

  it('meet the limits of queries', async () => {
    const api = await serveInTest({ limits: { depth: 2 } });
    const query = 'subscription { healthTransitioned { transition { id } } }';

    expect(codesOf(await ask(transport, api.url, { query }))).toEqual(['DEPTH_LIMIT_EXCEEDED']);
  });
});

it('refuses an oversized operation without ending the others on its socket', async () => {
  const api = await serveInTest({ limits: { bodyBytes: 4096 } });
  const client = socketClient(api.url);
  const [kept, refused] = [SUBSCRIPTION, ofBytes(5000)].map((payload) => collect(client, payload));
  await expect.poll(refused.codes).toEqual(['BODY_LIMIT_EXCEEDED']);

  await api.put(cluster('a'));

  await expect.poll(kept.events).not.toEqual([]);
  await client.dispose();
});

it('measures a body that does not state its length', async () => {
  const api = await serveInTest({ limits: { bodyBytes: 4096 } });
  const post = (payload) =>
    fetch(api.url, {
      method: 'POST',
      headers: { 'content-type': 'application/json' },
      body: new Blob([JSON.stringify(payload)]).stream(),
      duplex: 'half',
    });

  expect((await post(ofBytes(4096))).status).toBe(200);
  expect((await post(ofBytes(4097))).status).toBe(413);
});

describe('the default limits', () => {
  let api;
  beforeAll(async () => {
    api = await serve();
  });
  afterAll(() => api.close());

  it.each([
    ['introspection', getIntrospectionQuery({ specifiedByUrl: true, inputValueDeprecation: true })],
    [
      'a thousand clusters in full',
      `{ clusters(first: 1000) { nodes { id name labels { key value } ${HEALTH}
        capacity { nodes readyNodes observedAt resources { name allocatable allocated allocating used } }
      } } }`,
    ],
    [
      'the addons of a hundred clusters',
      `{ clusters(first: 100) { nodes { name addons { nodes { id name ${HEALTH} } } } } }`,
    ],
    ['447 fields of one name', `{ ${times(447, () => '__typename')} }`],
  ])('admit %s', async (_what, query) => {
    expect(await ask('HTTP', api.url, { query })).toEqual({ data: expect.anything() });
  });

  const doubling = times(40, (i) => `fragment F${i} on Query { ...F${i + 1} ...F${i + 1} }`);
  it.each([
    [
      'three nested pages',
      'COST_LIMIT_EXCEEDED',
      '{ clusters { nodes { workloads { nodes { cluster { addons { nodes { id } } } } } } } }',
    ],
    [
      'pages hidden in fragments',
      'COST_LIMIT_EXCEEDED',
      `{ clusters(first: 1000) { ...Page } }
       fragment Page on ClusterConnection { edges { node { ... on HealthSubject { ...Deep } } } }
       fragment Deep on Cluster { workloads(first: 1000) { nodes { id name } } }`,
    ],
    [
      'fragments that double',
      'COST_LIMIT_EXCEEDED',
      `{ ...F0 } ${doubling} fragment F40 on Query { __typename }`,
    ],
    ['448 fields of one name', 'COST_LIMIT_EXCEEDED', `{ ${times(448, () => '__typename')} }`],
    ['thousands of open brackets', 'DEPTH_LIMIT_EXCEEDED', `{ cluster(name: ${'['.repeat(9900)}`],
  ])('refuse %s', async (_what, code, query) => {
    expect(codesOf(await ask('HTTP', api.url, { query }))).toEqual([code]);
  });
});

describe('one WebSocket', () => {
  it('is closed by a message far over the size limit', async () => {
    const api = await serveInTest({ limits: { bodyBytes: 4096 } });

    const result = await ask('WebSocket', api.url, ofBytes(2 * 4096 + 65_536));

    expect(result).toMatchObject({ failure: { code: 1009 } });
  });

  it('runs 16 queries at once and holds 1,000 more', async () => {
    const api = await serveInTest();
    await api.put(cluster('a'));
    let release;
    const held = new Promise((resolve) => (release = resolve));
    api.onCheck(() => held);
    const client = socketClient(api.url);
    const slow = {
      query: 'mutation { recheckHealth(input: {kind: CLUSTER, waitSeconds: 60}) { __typename } }',
    };
    const payloads = Array.from({ length: 1017 }, (_, i) =>
      i < 16 ? slow : { query: '{ __typename }' },
    );

    const streams = payloads.map((payload) => collect(client, payload));
    await expect.poll(streams[1016].codes).toEqual(['RATE_LIMITED']);
    release();

    await expect.poll(() => streams.every(({ ended }) => ended)).toBe(true);
    expect(streams.flatMap(({ codes }) => codes())).toEqual(['RATE_LIMITED']);
    await client.dispose();
  });
});
