import { afterAll, beforeAll, expect, it } from 'vitest';
import { apiVersionOf, KIND_NAMES, KINDS } from '../../src/demo/protocol/kinds.ts';
import { createJudge } from '../../src/health/judge.ts';
import { describeWith } from '../support/describe-with.ts';
import { CRDS, startLab } from '../support/lab.ts';
import { clientOf, stillSimulator } from './client.ts';

it('has no CronJob overdue after standing still for a week', async () => {
  const client = clientOf(await stillSimulator(), 'prod-eu-west');
  const { body } = await client.request('GET', '/apis/batch/v1/cronjobs');
  const live = { nowMs: Date.now() + 7 * 86_400_000, hasStatus: true };
  const statuses = body.items.map(
    (item) => createJudge([])({ ...item, apiVersion: 'batch/v1', kind: 'CronJob' }, live).status,
  );
  expect(new Set(statuses)).toEqual(new Set(['HEALTHY']));
});

describeWith('kubernetes')('a real API server', () => {
  let lab;
  beforeAll(async () => {
    lab = await startLab();
    const { kubevelaHealthScope: _sameName, ...crds } = CRDS;
    await Promise.all(Object.values(crds).map(lab.planes[0].installCrd));
  });
  afterAll(() => lab?.close());

  it('accepts every simulated object and status, with no unknown field', async () => {
    const [plane] = lab.planes;
    const simulator = await stillSimulator();
    const cluster = 'prod-eu-west';
    simulator.failWorkload(cluster, 'checkout', 'badImage');
    simulator.failWorkload(cluster, 'blackbox-exporter', 'oomKilled');
    simulator.failWorkload(cluster, 'search', 'unschedulable');
    simulator.failWorkload(cluster, 'invoice-export');
    simulator.advanceRollout(cluster, 'orders-db');
    simulator.setUnreadyNodes(cluster, 1);
    simulator.setAddonDegraded('edge-berlin', 'work-manager', true);
    simulator.setMode('edge-nairobi', 'notReady');

    // Definitions come without a schema, and the real ones are installed already.
    const kinds = KIND_NAMES.filter((kind) => kind !== 'CustomResourceDefinition');
    const refusals = [];
    const seen = new Set();
    for (const context of [cluster, 'edge-berlin', 'hub-ocm', 'hub-karmada']) {
      for (const kind of ['Namespace', ...kinds.filter((each) => each !== 'Namespace')]) {
        const { group, plural } = KINDS[kind];
        const path = `/${group ? 'apis' : 'api'}/${apiVersionOf(kind)}/${plural}`;
        const { body } = await clientOf(simulator, context).request('GET', path);
        for (const object of body.items ?? []) {
          seen.add(kind);
          refusals.push(...(await refusalsOf(plane, object)));
        }
      }
    }
    expect([...new Set(refusals)]).toEqual([]);
    expect(seen).toEqual(new Set(kinds));
  });
});

async function refusalsOf(plane, { metadata, status, ...rest }) {
  const { uid: _uid, resourceVersion: _version, managedFields: _fields, ...kept } = metadata;
  const object = { ...rest, metadata: kept };
  // The real server would otherwise insist on a selector that holds the uid that it gives the Job.
  if (object.kind === 'Job') object.spec.manualSelector = true;
  const path = await plane.pathOf(object);
  const collection = path.slice(0, path.lastIndexOf('/'));
  const answers = [await plane.request('POST', `${collection}?fieldValidation=Strict`, object)];
  if (status)
    answers.push(await plane.request('PATCH', `${path}/status?fieldValidation=Strict`, { status }));
  return answers
    .filter((answer) => answer.status >= 300 && answer.body.reason !== 'AlreadyExists')
    .map(({ body }) => `${object.kind}: ${body.message}`);
}
