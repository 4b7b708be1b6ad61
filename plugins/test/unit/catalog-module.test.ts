// The gateway is a stand-in here, to fail between two pages. end-to-end/ has the real one.
import { EntityPolicies, FieldFormatEntityPolicy } from '@backstage/catalog-model';
import { expect, it } from 'vitest';
import { clusterEntity } from '../../catalog-backend-module-fleetpulse/src/clusterEntity';
import { ClusterProvider } from '../../catalog-backend-module-fleetpulse/src/ClusterProvider';

const ownership = { defaultOwner: 'platform', ownerLabel: 'team' };

const page = (names, { next = null, storeAvailable = true, regions = [] } = {}) => ({
  fleetGateway: { storeAvailable, regions },
  clusters: {
    pageInfo: { hasNextPage: next !== null, endCursor: next },
    nodes: names.map((name) => ({ name, labels: [] })),
  },
});

async function mutationsFor(pagesByCursor) {
  const mutations = [];
  await new ClusterProvider({
    gateway: {
      request: async (_, { after }) =>
        pagesByCursor[after ?? 'start'] ?? Promise.reject(new Error('down')),
    },
    logger: { warn() {} },
    ownership,
    taskRunner: { run: ({ fn }) => fn(new AbortController().signal) },
  }).connect({ applyMutation: async (mutation) => void mutations.push(mutation) });
  return mutations;
}

it('replaces its entities with every page of a working gateway', async () => {
  const [mutation] = await mutationsFor({ start: page(['a'], { next: 'b' }), b: page(['b']) });

  expect(mutation.type).toBe('full');
  expect(mutation.entities.map(({ entity }) => entity.metadata.name)).toEqual(['a', 'b']);
});

it('changes nothing when a later page fails', async () => {
  expect(await mutationsFor({ start: page(['a'], { next: 'b' }) })).toEqual([]);
});

it.each([
  ['lists nothing', page([])],
  ['has lost its store', page(['a'], { storeAvailable: false })],
  ['has lost a region', page(['a'], { regions: [{ connected: true }, { connected: false }] })],
])('removes nothing when the gateway %s', async (_, start) => {
  expect(await mutationsFor({ start })).toMatchObject([{ type: 'delta', removed: [] }]);
});

it('gives any cluster a valid entity with a name of its own', async () => {
  const long = 'x'.repeat(80);
  const arn = 'arn:aws:eks:eu-west-1:123456789012:cluster/prod';
  const names = ['prod', 'Prod', 'a/b', 'a:b', '東京', '-', arn, `a${long}`, `b${long}`];
  const labels = [
    { key: 'team', value: 'shop' },
    { key: 'note', value: 'two words' },
  ];
  const policy = EntityPolicies.allOf([new FieldFormatEntityPolicy()]);

  const entities = names.map((name) => clusterEntity({ name, labels }, ownership));

  for (const entity of entities) expect(await policy.enforce(entity)).toBe(entity);
  expect(new Set(entities.map((e) => e.metadata.name.toLowerCase())).size).toBe(names.length);
  expect(entities[0]).toMatchObject({ metadata: { name: 'prod' }, spec: { owner: 'shop' } });
});
