import { afterAll, afterEach, beforeAll, describe, expect, it } from 'vitest';
import { startSimulated, TOKENS } from './simulated.ts';

const CART = 'workload:prod-eu-west/shop/Deployment.apps/cart';
let scene;

const idsOf = async (...args) =>
  JSON.parse((await scene.run(['status', '-o', 'json', ...args])).stdout).map(({ id }) => id);

describe('on a small fleet', () => {
  beforeAll(async () => void (scene = await startSimulated()));
  afterAll(() => scene?.close());
  afterEach(async () => {
    scene.simulator.setMode('edge-berlin', 'up');
    scene.simulator.mendWorkload('prod-eu-west', 'cart');
    await scene.untilHealthy();
  });

  it('status exits 0 on a healthy fleet, with its clusters and coverage', async () => {
    const { code, stdout } = await scene.run(['status']);
    expect(stdout).toMatch(/^HEALTHY .* Cluster +prod-us-east/m);
    expect(stdout).not.toContain('shop/cart');
    expect(stdout).toContain('3 of 3 clusters observed.');
    expect(code).toBe(0);
    expect((await scene.run(['status', '--all'])).stdout).toContain('shop/cart');
  });

  it('status shows the worst first, and a lost cluster as one row', async () => {
    scene.simulator.failWorkload('prod-eu-west', 'cart', 'crashLoop', 1);
    scene.simulator.setMode('edge-berlin', 'refuse');
    await scene.untilStatus(CART, 'DEGRADED');
    await scene.untilStatus('cluster:edge-berlin', 'UNHEALTHY');

    const { code, stdout } = await scene.run(['status']);
    const [, first, second, third] = stdout.split('\n');
    expect(first).toMatch(
      /^UNHEALTHY .*edge-berlin .*ClusterNotReachable +\(4 subjects out of sight/,
    );
    expect(second).toMatch(/^DEGRADED .*Deployment +prod-eu-west +shop\/cart /);
    expect(third).toMatch(/^HEALTHY/);
    expect(stdout).toContain('2 incidents:');
    expect(stdout).toContain('2 of 3 clusters observed. Out of sight: edge-berlin');
    expect(code).toBe(1);

    const stale = await scene.run(['status', 'cart', '--cluster', 'edge-berlin']);
    expect(stale.stdout).toMatch(/^UNKNOWN .*stale, was HEALTHY/m);
    expect(stale.code).toBe(1);
  });

  it('status selects by name, id, kind, namespace and the labels of clusters', async () => {
    expect(await idsOf(CART, 'edge-berlin')).toEqual(['cluster:edge-berlin', CART]);
    expect(await idsOf(CART)).toEqual([CART]);
    expect(await idsOf('cart', '-n', 'shop', '--cluster-selector', 'wave=one')).toEqual([CART]);
    expect(await idsOf('-l', 'wave=one')).toEqual(['cluster:prod-eu-west']);
    expect(await idsOf('--kind', 'CLUSTERS,sts', '--cluster', 'edge-berlin')).toContain(
      'cluster:edge-berlin',
    );
    expect(await idsOf('--kind', 'ds')).toEqual([]);
    expect(await idsOf('cart', '--kind', 'deploy')).toHaveLength(3);
  });

  it('status takes a name as its table prints it', async () => {
    expect(await scene.run(['status', 'shop/cart'])).toMatchObject({ code: 0 });
    expect(await scene.run(['status', 'other/cart'])).toMatchObject({ code: 1 });
  });

  it('status exits 1 when one of several names matches nothing', async () => {
    const { code, stderr } = await scene.run(['status', 'cart', 'crat']);
    expect({ code, stderr }).toEqual({ code: 1, stderr: 'Nothing matches "crat".\n' });
  });

  it("status shows a tenant its namespace's workloads, and no clusters", async () => {
    const { code, stdout } = await scene.run(['status', '-A'], { FLEETPULSE_TOKEN: TOKENS.tenant });
    expect(stdout).toContain('shop/cart');
    expect(stdout).not.toMatch(/ Cluster |observed/);
    expect(code).toBe(0);
  });

  it('status has colour only where it is wanted', async () => {
    const withEnv = async (env) => (await scene.run(['status'], env)).stdout;
    expect(await withEnv({ FORCE_COLOR: '1' })).toContain('\u001B[32mHEALTHY');
    expect(await withEnv({ FORCE_COLOR: '1', NO_COLOR: '1' })).not.toContain('\u001B');
  });

  it('recheck reads the cluster live, and prints what it found', async () => {
    const reads = () =>
      scene.simulator.requests('prod-eu-west').lists +
      scene.simulator.requests('prod-eu-west').gets;
    const before = reads();
    const { code, stdout } = await scene.run(['recheck', CART, '-o', 'json']);
    expect(JSON.parse(stdout)).toMatchObject([{ id: CART, status: 'HEALTHY', completed: true }]);
    expect(reads()).toBeGreaterThan(before);
    expect(code).toBe(0);
  });

  it('recheck alone probes every cluster, and exits 1 on a failure', async () => {
    scene.simulator.setMode('edge-berlin', 'notReady');
    const { code, stdout } = await scene.run(['recheck']);
    expect(stdout).toContain('3 subjects: 1 unhealthy, 2 healthy.');
    expect(code).toBe(1);
  });

  it('recheck does not pass off an earlier verdict as the answer of a hung cluster', async () => {
    scene.simulator.setMode('edge-berlin', 'hang');
    const { code, stderr } = await scene.run(['recheck', 'edge-berlin', '--timeout', '1s']);
    expect(stderr).toContain('The check did not finish');
    expect(code).toBe(1);
  });

  it('recheck gives one line for many refusals, and exits 2', async () => {
    const { code, stderr } = await scene.run(['recheck'], { FLEETPULSE_TOKEN: TOKENS.reader });
    expect(stderr).toMatch(/^error: Cannot recheck 3 subjects: You may read.*\n$/);
    expect(code).toBe(2);
  });

  it.each(['status', 'watch', 'recheck', 'wait'])('%s explains a 401 in one line', async (name) => {
    const { code, stderr } = await scene.run([name], { FLEETPULSE_TOKEN: 'not-the-token' });
    expect(stderr).toMatch(
      /^error: .* does not accept the token \(401\)\. .*FLEETPULSE_TOKEN\.\n$/,
    );
    expect(code).toBe(2);
  });
});

describe('past one page', () => {
  beforeAll(
    async () => void (scene = await startSimulated({ clusters: 2, workloadsPerCluster: 600 })),
  );
  afterAll(() => scene?.close());

  it('status and recheck cover every subject once', async () => {
    expect(new Set(await idsOf('--kind', 'workloads')).size).toBe(1200);
    const args = ['recheck', '--kind', 'workloads', '--timeout', '1m', '-o', 'json'];
    const rows = JSON.parse((await scene.run(args)).stdout);
    expect(rows.filter(({ completed }) => completed)).toHaveLength(1200);
  });
});
