// A mock server, to choose the order of answers. api-server.test.ts watches a real one.

import { describe, expect, it, vi } from 'vitest';
import { listAll } from '../../src/kube/index.ts';
import { clusterOf, CONFIG_MAPS, NEVER, record, startMock, VALUES } from './fixtures.ts';

const item = (name, version, value = `v${version}`) => ({
  metadata: { name, namespace: 'n', resourceVersion: String(version) },
  data: { value },
});
const list = (version, ...items) => ({ metadata: { resourceVersion: String(version) }, items });
const line = (type, object) => `${JSON.stringify({ type, object })}\n`;

/** Each list and watch waits for the test to answer it. */
async function startScript(protocol = 'h2') {
  const waiting = { list: [], watch: [] };
  const mock = await startMock(protocol, (request, response) => {
    const query = Object.fromEntries(request.at.searchParams);
    waiting[query.watch ? 'watch' : 'list'].push(Object.assign(response, { query, request }));
  });
  async function next(kind) {
    while (waiting[kind].length === 0)
      await new Promise((resolve) => mock.server.once('request', resolve));
    return waiting[kind].shift();
  }
  async function answerList(body) {
    (await next('list')).end(JSON.stringify(body));
  }
  async function openWatch() {
    const watch = await next('watch');
    watch.write('\n');
    return watch;
  }
  const meter = { watchRestarted: vi.fn() };
  return {
    ...mock,
    meter,
    cluster: clusterOf(mock.endpoint, { meter }),
    next,
    answerList,
    openWatch,
  };
}

async function startLive(protocol = 'h2', view = VALUES) {
  const script = await startScript(protocol);
  const { watch, told } = record(script.cluster, {}, view);
  await script.answerList(list(10, item('a', 5)));
  const stream = await script.openWatch();
  await expect.poll(() => told).toEqual(['n/a=v5', 'live']);
  told.length = 0;
  return { ...script, watch, told, stream };
}

describe('a watch of a mock server', () => {
  it.each([
    ['h2', 75_000, []],
    ['https', 23_000, ['silent']],
  ])('reopens a silent %s stream from where it was', async (protocol, silenceMs, restarts) => {
    const script = await startScript(protocol);
    const { told } = record(script.cluster, {});
    await script.answerList(list(10, item('a', 5)));
    const silent = await script.next('watch');
    const timers = vi.spyOn(globalThis, 'setTimeout');
    silent.write('\n');
    await expect.poll(() => told).toEqual(['n/a=v5', 'live']);
    const [expire] = timers.mock.calls.find(([, ms]) => ms > silenceMs - 500 && ms <= silenceMs);
    timers.mockRestore();

    expire();
    const reopened = await script.openWatch();
    expect(reopened.query.resourceVersion).toBe('10');
    reopened.write(line('MODIFIED', item('a', 11)));
    await expect.poll(() => told).toEqual(['n/a=v5', 'live', 'n/a=v11']);
    expect(script.meter.watchRestarted.mock.calls.flat()).toEqual(restarts);
  });

  it('resumes from a bookmark, and reads a character split between chunks', async () => {
    const { stream, told, openWatch } = await startLive();
    const bytes = Buffer.from(line('ADDED', item('b', 11, 'é')));
    const split = bytes.indexOf(0xc3) + 1;
    await new Promise((resolve) => stream.write(bytes.subarray(0, split), resolve));
    stream.write(bytes.subarray(split));
    stream.end(line('BOOKMARK', { metadata: { resourceVersion: '99' } }));
    expect((await openWatch()).query).toMatchObject({
      resourceVersion: '99',
      allowWatchBookmarks: 'true',
    });
    expect(told).toEqual(['n/b=é']);
  });

  it('stays live through a 410, and reports only what changed', async () => {
    const { stream, told, answerList, openWatch } = await startLive();
    stream.write(line('ADDED', item('b', 11)) + line('ERROR', { kind: 'Status', code: 410 }));
    await answerList(list(30, item('a', 20, 'v5'), item('c', 21)));
    expect((await openWatch()).query.resourceVersion).toBe('30');
    expect(told).toEqual(['n/b=v11', 'n/c=v21', 'n/b=undefined']);
  });

  it('believes a list from a server that was restored to an older state', async () => {
    const { watch, told, answerList, openWatch } = await startLive();
    const refreshed = watch.refresh(undefined, NEVER);
    await answerList(list(3, item('a', 2)));
    await refreshed;
    await answerList(list(3, item('a', 2)));
    (await openWatch()).write(line('MODIFIED', item('a', 4)));
    await expect.poll(() => told).toEqual(['n/a=v2', 'n/a=v4']);
  });

  it('never lets a slow read undo an event', async () => {
    const { watch, stream, told, next } = await startLive();
    const refreshed = watch.refresh(undefined, NEVER);
    const slow = await next('list');
    stream.write(line('DELETED', item('a', 12)) + line('ADDED', item('b', 13)));
    await expect.poll(() => told).toHaveLength(2);
    slow.end(JSON.stringify(list(11, item('a', 11))));
    await refreshed;
    expect(told).toEqual(['n/a=undefined', 'n/b=v13']);
  });

  it('never lets a slow stream undo a read', async () => {
    const { watch, stream, told, answerList } = await startLive();
    for (const [key, answer] of [
      ['n/a', list(20)],
      ['n/b', list(20, item('b', 15))],
    ]) {
      await Promise.all([watch.refresh([key], NEVER), answerList(answer)]);
    }
    stream.write(
      line('MODIFIED', item('a', 11)) + line('ADDED', item('b', 12)) + line('ADDED', item('a', 21)),
    );
    await expect.poll(() => told).toEqual(['n/a=undefined', 'n/b=v15', 'n/a=v21']);
  });

  it('never lets a slow stream undo a whole list', async () => {
    const { watch, stream, told, answerList } = await startLive();
    await Promise.all([watch.refresh(undefined, NEVER), answerList(list(20, item('b', 15)))]);
    stream.write(
      line('MODIFIED', item('a', 11)) + line('ADDED', item('b', 12)) + line('ADDED', item('c', 21)),
    );
    await expect.poll(() => told).toEqual(['n/b=v15', 'n/a=undefined', 'n/c=v21']);
  });

  it('is live again once a list lacks the object that its view threw on', async () => {
    const view = { project: (object) => object.data.value.trim() };
    const { watch, stream, told, answerList } = await startLive('h2', view);
    stream.write(line('ADDED', item('b', 11, 7)));
    await expect.poll(() => told).toEqual(['interrupted']);
    await Promise.all([watch.refresh(undefined, NEVER), answerList(list(20, item('a', 5)))]);
    expect(told).toEqual(['interrupted', 'live']);
  });

  it('is interrupted while the list after a 410 is slow', async () => {
    const { stream, told, answerList, openWatch } = await startLive();
    stream.write(line('ERROR', { kind: 'Status', code: 410 }));
    await expect.poll(() => told).toEqual(['interrupted']);
    await answerList(list(30, item('a', 5)));
    await openWatch();
    await expect.poll(() => told).toEqual(['interrupted', 'live']);
  });

  it('keeps a failed list for a late view from the others', async () => {
    const { cluster, stream, told, next, answerList } = await startLive();
    const late = record(cluster, {}, { ...VALUES });
    (await next('list')).writeHead(500).end();
    await expect.poll(() => late.told).toEqual(['interrupted']);
    await answerList(list(10, item('a', 5)));
    await expect.poll(() => late.told).toEqual(['interrupted', 'n/a=v5', 'live']);
    stream.write(line('MODIFIED', item('a', 11)));
    await expect.poll(() => told).toEqual(['n/a=v11']);
  });

  it('confines a throwing view or listener', async () => {
    const script = await startScript();
    const fussy = record(script.cluster, {}, { project: (object) => object.data.value.trim() });
    script.cluster.watches.watch({ resource: CONFIG_MAPS }, VALUES, {
      onChange() {
        throw new Error('listener');
      },
    });
    const { told } = record(script.cluster, {});
    await script.answerList(list(10, item('a', 5)));
    const stream = await script.openWatch();
    stream.write(line('MODIFIED', item('a', 11, 7)) + line('MODIFIED', item('a', 12)));
    await expect.poll(() => told).toEqual(['n/a=v5', 'live', 'n/a=7', 'n/a=v12']);
    expect(fussy.told).toEqual(['n/a=v5', 'live', 'interrupted', 'n/a=v12', 'live']);
  });

  it('is interrupted when the reopened stream gets no answer', async () => {
    const { stream, told } = await startLive();
    stream.end();
    await expect.poll(() => told).toEqual(['interrupted']);
  });

  it('waits out Retry-After even when told to retry now', async () => {
    const { cluster, stream, told, next, openWatch } = await startLive();
    stream.end();
    (await next('watch')).writeHead(429, { 'retry-after': '2' }).end();
    const startMs = performance.now();
    await expect.poll(() => told).toEqual(['interrupted']);
    cluster.watches.retryNow();
    await openWatch();
    expect(performance.now() - startMs).toBeGreaterThan(1990);
  });

  it('backs off from a server that ends every watch at once', async () => {
    const mock = await startMock('h2', ({ at }, response) =>
      at.searchParams.has('watch') ? response.end() : list(10),
    );
    const { told } = record(clusterOf(mock.endpoint), {});
    await expect.poll(() => mock.requests.length).toBeGreaterThanOrEqual(8);
    expect(told).toEqual(['live', 'interrupted']);
    expect(mock.requests.length).toBeLessThan(14);
  });

  it.each([
    ['a page that is no list', (response) => response.end('{}')],
    ['a page that is no JSON', (response) => response.end('<html>')],
  ])('does not take %s for an empty list', async (_what, answer) => {
    const { watch, told, next } = await startLive();
    const refreshed = watch.refresh(undefined, NEVER);
    answer(await next('list'));
    await expect(refreshed).rejects.toMatchObject({ code: 'RequestFailed' });
    expect(told).toEqual([]);
  });

  it('ends the stream with the last release', async () => {
    const { cluster, watch, stream, requests } = await startLive();
    const second = record(cluster, {});
    expect(second.told).toEqual([]);
    watch.release();
    watch.release();
    stream.write(line('MODIFIED', item('a', 11)));
    await expect.poll(() => second.told).toEqual(['n/a=v5', 'live', 'n/a=v11']);
    second.watch.release();
    await expect.poll(() => stream.stream.destroyed).toBe(true);
    expect(requests).toHaveLength(2);
  });

  it('starts a one-shot list again when its snapshot expires', async () => {
    const { cluster, next, answerList } = await startScript();
    const listed = listAll(cluster.client, { resource: CONFIG_MAPS }, VALUES.project);
    await answerList({ metadata: { resourceVersion: '5', continue: 'c' }, items: [item('a', 1)] });
    (await next('list')).writeHead(410).end();
    await answerList(list(9, item('a', 8)));
    expect(await listed).toEqual(['v8']);
  });
});
