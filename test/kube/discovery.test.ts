// A mock of a server without aggregated discovery. api-server.test.ts asks a real one.

import { describe, expect, it, vi } from 'vitest';
import { clusterOf, startMock } from './fixtures.ts';

const resource = (name, kind) => ({ name, kind, namespaced: true, verbs: ['list', 'watch'] });

async function startLegacy() {
  const served = {
    v1: [resource('pods', 'Pod'), resource('pods/status', 'Pod'), resource('secrets', 'Secret')],
    'apps/v1': [resource('deployments', 'Deployment')],
    'apps/v1alpha1': [resource('deployments', 'Deployment'), resource('sets', 'Set')],
    'apps/v1beta1': [resource('sets', 'Set')],
    'metrics.k8s.io/v1beta1': [resource('nodes', 'NodeMetrics')],
  };
  const state = { failing: [], reversed: false };
  const order = (items) => (state.reversed ? items.toReversed() : items);
  const group = (...names) => ({
    versions: order(names.map((groupVersion) => ({ groupVersion }))),
    preferredVersion: { groupVersion: names[0] },
  });
  const mock = await startMock('h2', ({ url }, response) => {
    if (state.failing.includes(url)) return response.writeHead(503).end();
    if (url === '/api') return { versions: ['v1'] };
    if (url !== '/apis') return { resources: order(served[url.replace(/^\/apis?\//, '')]) };
    const apps = group('apps/v1', 'apps/v1alpha1', 'apps/v1beta1');
    return { groups: order([apps, group('metrics.k8s.io/v1beta1')]) };
  });
  return { ...mock, state, catalog: clusterOf(mock.endpoint).catalog };
}

describe('the catalog of a mock server', () => {
  it('finds a kind in the best version that has it, with one shared read', async () => {
    const { catalog, requests } = await startLegacy();
    expect(catalog.find('', 'Pod')).toEqual({ state: 'unknown' });
    await Promise.all([catalog.refresh(), catalog.refresh()]);
    expect(requests).toHaveLength(7);
    expect(catalog.find('', 'Pod').resource).toMatchObject({ name: 'pods', hasStatus: true });
    expect(catalog.find('apps', 'Deployment').resource.apiVersion).toBe('apps/v1');
    expect(catalog.find('apps', 'Set').resource.apiVersion).toBe('apps/v1beta1');
    expect(catalog.find('apps', 'Set', 'v1')).toEqual({ state: 'absent' });
  });

  it('reports a failing group as unknown, and keeps what it last listed', async () => {
    const { catalog, state } = await startLegacy();
    const metrics = () => catalog.find('metrics.k8s.io', 'NodeMetrics').state;
    state.failing = ['/apis/metrics.k8s.io/v1beta1'];
    await catalog.refresh();
    expect([metrics(), catalog.find('', 'Pod').state]).toEqual(['unknown', 'served']);

    state.failing = [];
    await expect.poll(metrics).toBe('served');
    state.failing = ['/apis/metrics.k8s.io/v1beta1'];
    await catalog.refresh();
    expect(metrics()).toBe('served');
    expect(catalog.discovery.failed).toMatchObject([{ apiVersion: 'metrics.k8s.io/v1beta1' }]);

    const { discovery } = catalog;
    state.failing = ['/api', '/apis'];
    await catalog.refresh();
    expect(catalog.discovery).toBe(discovery);
    expect(catalog.problem).toEqual({
      reason: 'RequestFailed',
      message: 'The API server answered 503',
    });
    state.failing = [];
    await expect.poll(() => catalog.problem).toBeUndefined();
  });

  it('sees no change in a new order, and shares equal data between clusters', async () => {
    const { catalog, state, endpoint } = await startLegacy();
    await catalog.refresh();
    const changed = vi.fn();
    catalog.onChange(changed);
    state.reversed = true;
    const other = clusterOf(endpoint).catalog;
    await Promise.all([catalog.refresh(), other.refresh()]);
    expect(changed).not.toHaveBeenCalled();
    expect(other.discovery).toBe(catalog.discovery);
  });
});
