import { apiVersionOf, KINDS, type KindName } from './kinds.ts';

export const AGGREGATED_TYPE =
  'application/json;g=apidiscovery.k8s.io;v=v2;as=APIGroupDiscoveryList';
const VERBS = ['get', 'list', 'watch'];

interface GroupVersion {
  group: string;
  version: string;
  groupVersion: string;
  kinds: KindName[];
}

/** Each simulated group has one version. */
function groupsOf(served: readonly KindName[], root: string): GroupVersion[] {
  return [...new Set(served.map(apiVersionOf))]
    .map((groupVersion) => ({
      group: groupVersion.slice(0, Math.max(0, groupVersion.indexOf('/'))),
      version: groupVersion.slice(groupVersion.indexOf('/') + 1),
      groupVersion,
      kinds: served.filter((kind) => apiVersionOf(kind) === groupVersion),
    }))
    .filter(({ group }) => (group === '') === (root === 'api'));
}

/** The answer to `/api` or `/apis` for a client that accepts everything in one document. */
export function aggregatedDiscovery(served: readonly KindName[], root: string): object {
  return {
    kind: 'APIGroupDiscoveryList',
    apiVersion: 'apidiscovery.k8s.io/v2',
    metadata: {},
    items: groupsOf(served, root).map(({ group, version, kinds }) => ({
      metadata: { name: group },
      versions: [{ version, freshness: 'Current', resources: kinds.map(aggregatedResource) }],
    })),
  };
}

function aggregatedResource(kind: KindName): object {
  const { group, version, plural, clusterScoped, statusless, shortNames } = KINDS[kind];
  const responseKind = { group, version, kind };
  return {
    resource: plural,
    responseKind,
    scope: clusterScoped ? 'Cluster' : 'Namespaced',
    singularResource: kind.toLowerCase(),
    verbs: VERBS,
    shortNames,
    subresources: statusless ? [] : [{ subresource: 'status', responseKind, verbs: ['get'] }],
  };
}

export function legacyRoot(served: readonly KindName[], root: string): object {
  if (root === 'api') return { kind: 'APIVersions', versions: ['v1'] };
  return {
    kind: 'APIGroupList',
    apiVersion: 'v1',
    groups: groupsOf(served, root).map(({ group, version, groupVersion }) => ({
      name: group,
      versions: [{ groupVersion, version }],
      preferredVersion: { groupVersion, version },
    })),
  };
}

export function legacyResources(kinds: readonly KindName[], groupVersion: string): object {
  const resources = kinds.flatMap((kind) => {
    const { plural, clusterScoped, statusless, shortNames } = KINDS[kind];
    const common = { kind, namespaced: !clusterScoped };
    const main = {
      ...common,
      name: plural,
      singularName: kind.toLowerCase(),
      verbs: VERBS,
      shortNames,
    };
    const status = { ...common, name: `${plural}/status`, singularName: '', verbs: ['get'] };
    return statusless ? [main] : [main, status];
  });
  return { kind: 'APIResourceList', apiVersion: 'v1', groupVersion, resources };
}
