import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import pg from 'pg';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { parse } from 'yaml';
import { createAuthority } from '../support/certificates.ts';
import { describeWith } from '../support/describe-with.ts';
import { runCommand, startGateway, writeConfig } from '../support/gateway.ts';
import { CRDS, startLab, writeKubeconfig } from '../support/lab.ts';
import { startLink } from '../support/link.ts';
import { temporaryDirectory } from '../support/paths.ts';
import { startPostgres } from '../support/postgres.ts';
import { freePort } from '../support/processes.ts';
import { authOf, TOKENS, writeFile } from './simulated.ts';

const doctor = (contexts, ...args) =>
  runCommand(['doctor', '--kubeconfig', writeKubeconfig(contexts), '--probe-timeout=10s', ...args]);

async function examine(contexts, ...args) {
  const { code, stdout } = await doctor(contexts, '-o', 'json', ...args);
  const sections = JSON.parse(stdout);
  const troubles = sections.flatMap(({ name, findings }) =>
    findings.filter(({ result }) => result !== 'ok').map((finding) => ({ name, ...finding })),
  );
  const messageOf = (check) => sections[0].findings.find((one) => one.check === check).message;
  return { code, stdout, troubles, messageOf };
}

describeWith('kubernetes')('doctor', () => {
  let lab, plane;
  const as = (user) => ({ ...plane, token: plane.tokens[user] });

  beforeAll(async () => {
    lab = await startLab({ users: [{ name: 'new' }, { name: 'hub' }] });
    [plane] = lab.planes;
  });
  afterAll(() => lab?.close());

  it('finds all in order, and makes no store', async () => {
    const parent = temporaryDirectory('data');
    const { code, stdout } = await doctor([plane], '--data-dir', join(parent, 'store'));
    expect(stdout).toMatch(/ok +lab-1: Connection, TLS, credentials and permissions are in order/);
    expect(readdirSync(parent)).toEqual([]);
    expect(code).toBe(0);
  });

  it('warns of a configured kind that a cluster does not serve', async () => {
    const config = writeConfig({
      workloads: [{ apiVersion: 'batch/v1', kind: 'job' }],
      rules: [{ apiVersion: 'v1', kind: 'Deployment', healthy: 'true' }],
    });
    const { troubles } = await examine([plane], '--config', config);
    expect(troubles).toMatchObject([
      { result: 'warning', message: expect.stringMatching(/batch\/v1\/job.*v1\/Deployment/) },
    ]);
  });

  it('tells each way of failing apart, with a fix and without a credential', async () => {
    const link = await startLink(plane);
    await link.hang();
    const exec = {
      apiVersion: 'client.authentication.k8s.io/v1',
      command: '/no/such/plugin',
      interactiveMode: 'Never',
    };
    const { code, stdout, troubles } = await examine([
      plane,
      { ...plane, name: 'refused', url: `https://127.0.0.1:${await freePort()}` },
      { ...plane, name: 'hung', url: link.url },
      { ...plane, name: 'stranger', ca: (await createAuthority()).cert },
      { ...plane, name: 'expired', token: 'an-old-secret' },
      { ...plane, name: 'plugin', user: { exec } },
      { ...plane, name: 'no-server', url: '' },
      {
        ...plane,
        name: 'unverified',
        ca: undefined,
        cluster: { 'insecure-skip-tls-verify': true },
      },
    ]).finally(() => link.close());
    expect(troubles.map(({ name, check, result }) => `${name} ${check} ${result}`)).toEqual([
      'refused connection error',
      'hung connection error',
      'stranger tls error',
      'expired credentials error',
      'plugin credentials error',
      'no-server kubeconfig error',
      'unverified tls warning',
    ]);
    expect(troubles.filter(({ fix }) => !fix)).toEqual([]);
    expect(stdout).not.toContain(plane.token);
    expect(stdout).not.toContain('an-old-secret');
    expect(code).toBe(1);
  });

  it('prints rules that are enough for a gateway to see everything', async () => {
    const { code, stdout } = await doctor([as('new'), { ...as('new'), name: 'twin' }]);
    expect(stdout).toMatch(/error +lab-1, twin: Lacks permissions for .*workloads \(deployments, /);
    expect(code).toBe(1);
    const rules = parse(/# In a ClusterRole:\n((?: {13}.*\n)+)/.exec(stdout)[1]);
    expect(new Set(rules.flatMap(({ verbs }) => verbs))).toEqual(new Set(['list', 'watch']));
    expect(JSON.stringify(rules)).not.toContain('karmada');

    await plane.grant('new', rules);
    await expect.poll(async () => (await examine([as('new')])).troubles).toEqual([]);
    const gateway = await startGateway({ kubeconfig: writeKubeconfig([as('new')]) });
    try {
      await expect
        .poll(() =>
          gateway.query(
            '{ cluster(name: "lab-1") { health { status } capacity { nodes } gaps { what } } }',
          ),
        )
        .toEqual({ cluster: { health: { status: 'HEALTHY' }, capacity: { nodes: 0 }, gaps: [] } });
    } finally {
      await gateway.stop();
    }
  });

  it('asks for a system only where it is served, and to write only under --write-status', async () => {
    await Promise.all(
      [CRDS.karmadaCluster, CRDS.managedResource].map((crd) => plane.installCrd(crd)),
    );
    const rulesOf = async (...args) => (await examine([as('hub')], ...args)).troubles[0].rules;
    const reading = await rulesOf();
    expect(reading).toContainEqual(expect.objectContaining({ resources: ['managedresources'] }));
    expect(JSON.stringify(reading)).not.toMatch(/update|create|healthscopes|secrets/);
    const writing = await rulesOf('--write-status', 'karmada=own');
    expect(writing.filter(({ verbs }) => verbs.includes('update'))).toEqual([
      { apiGroups: ['cluster.karmada.io'], resources: ['clusters/status'], verbs: ['update'] },
    ]);

    await plane.apply({
      apiVersion: 'cluster.karmada.io/v1alpha1',
      kind: 'Cluster',
      metadata: { name: 'member' },
      spec: {
        syncMode: 'Push',
        apiEndpoint: plane.url,
        secretRef: { namespace: 'members', name: 'key' },
      },
    });
    await plane.grant(
      'hub',
      reading.filter(({ namespace }) => !namespace),
    );
    await expect
      .poll(() => rulesOf())
      .toContainEqual(
        expect.objectContaining({
          resources: ['secrets'],
          resourceNames: ['key'],
          namespace: 'members',
        }),
      );
    await plane.delete({
      apiVersion: 'cluster.karmada.io/v1alpha1',
      kind: 'Cluster',
      metadata: { name: 'member' },
    });
  });

  it('reports every fault of the configuration at once, and exits 2', async () => {
    const [one, other] = await Promise.all([
      plane.authority.issueServer(),
      plane.authority.issueServer(),
    ]);
    const damaged = writeFile('fleetpulse.db', 'not a database '.repeat(100));
    const config = writeConfig({
      rules: [{ apiVersion: 'example.com/v1', kind: 'Widget', healthy: 'status.phase ==' }],
      auth: { tokens: [{ ...authOf().tokens[0], tokenFile: 'absent.token' }] },
      gateways: [
        { name: 'eu', url: `https://127.0.0.1:${await freePort()}/graphql`, caFile: 'absent.pem' },
      ],
      tlsCertFile: writeFile('tls.crt', one.cert),
      tlsKeyFile: writeFile('tls.key', other.key),
      dataDir: dirname(damaged),
    });
    const { code, troubles } = await examine([plane], '--config', config);
    expect(troubles.map(({ check }) => check)).toEqual([
      'rules',
      'access',
      'listener',
      'store',
      'gateways',
      'kinds',
    ]);
    expect(readdirSync(dirname(damaged))).toEqual(['fleetpulse.db']);
    expect(code).toBe(2);

    const misspelt = await doctor([plane], '--config', writeFile('c.yaml', '\nclustres: []\n'));
    expect(misspelt.stdout).toMatch(/error +settings: .*2.*clustres/);
    expect(misspelt.code).toBe(2);
  });

  it("reads a running gateway's store, and checks that gateway as a region", async () => {
    const gateway = await startGateway({
      kubeconfig: plane.kubeconfig,
      config: { auth: authOf() },
      token: TOKENS.reader,
    });
    try {
      await expect
        .poll(() => gateway.query('{ clusters { totalCount } }'))
        .toEqual({ clusters: { totalCount: 1 } });
      const { url, dataDir } = gateway;
      const gateways = [
        { name: 'eu', url, tokenFile: writeFile('token', `${TOKENS.reader}\n`) },
        { name: 'us', url },
      ];
      const { code, troubles, messageOf } = await examine(
        [plane],
        '--config',
        writeConfig({ gateways, dataDir }),
      );
      expect(messageOf('store')).toMatch(/fleetpulse\.db has format \d+$/);
      expect(troubles).toMatchObject([{ name: 'us', fix: expect.stringContaining('tokenFile') }]);
      expect(code).toBe(1);
      expect((await fetch(`${gateway.origin}/readyz`)).status).toBe(200);
    } finally {
      await gateway.stop();
    }
    const snapshot = () =>
      readdirSync(gateway.dataDir).map((name) => [
        name,
        readFileSync(join(gateway.dataDir, name), 'hex'),
      ]);
    const before = snapshot();
    expect((await doctor([plane], '--data-dir', gateway.dataDir)).code).toBe(0);
    expect(snapshot()).toEqual(before);
  });
});

describeWith('postgresql')('doctor, on PostgreSQL', () => {
  it('makes no schema, and refuses a newer store and a server that is down', async () => {
    const postgres = await startPostgres();
    const { url } = await postgres.createDatabase();
    const nowhere = { name: 'nowhere', url: `https://127.0.0.1:${await freePort()}`, token: 'x' };
    const storeMessage = async () =>
      (await examine([nowhere], '--database-url', url)).messageOf('store');
    const client = new pg.Client(url);
    try {
      await client.connect();
      expect(await storeMessage()).toContain('There is none yet');
      // It would fail if doctor had made the schema.
      await client.query(
        'CREATE SCHEMA fleetpulse; CREATE TABLE fleetpulse.head AS SELECT 999 AS format',
      );
      expect(await storeMessage()).toContain('has format 999, from a newer Fleetpulse');
    } finally {
      await client.end();
      await postgres.close();
    }
    expect(await storeMessage()).toContain('is unavailable');
  });
});
