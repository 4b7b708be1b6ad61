import { present, readPages, request } from '../../api/client.ts';
import {
  MapClustersDocument,
  OverviewDocument,
  type HealthStatus,
  type MapClustersQuery,
} from '../../api/generated.ts';
import { KINDS } from '../../text/kinds.ts';
import { isObserved, rankOf } from '../../text/statuses.ts';

/** These cost a cluster some of its details. Any other gap may hide subjects. */
const HARMLESS_GAPS = new Set(['version', 'apis', 'nodes', 'pods']);

export type MapCluster = NonNullable<MapClustersQuery['clusters']>['nodes'][number];
export type Fleet = Awaited<ReturnType<typeof readFleet>>;

export async function readFleet(incidentCount: number, signal: AbortSignal) {
  const [overview, clusters] = await Promise.all([
    request(OverviewDocument, { incidents: incidentCount }, signal),
    readPages(async (after) =>
      present((await request(MapClustersDocument, { after }, signal)).clusters),
    ),
  ]);
  const reach = present(overview.reach).nodes;
  return {
    kinds: [
      { ...KINDS.Cluster, ...present(overview.clusters) },
      { ...KINDS.Addon, ...present(overview.addons) },
      { ...KINDS.ManagedResource, ...present(overview.managedResources) },
      { ...KINDS.HealthScope, ...present(overview.healthScopes) },
      { ...KINDS.Workload, ...present(overview.workloads) },
    ],
    incidents: present(overview.incidents),
    newestIncidentAt: reach
      .map(({ since }) => since)
      .toSorted()
      .at(-1),
    worstIncidentIn: worstByCluster(reach),
    clusters: clusters.items,
    allClustersRead: clusters.complete,
    partlyRead: clusters.items.filter(isPartlyRead).map(({ name }) => name),
    lostRegions: present(overview.fleetGateway).regions.filter(({ connected }) => !connected)
      .length,
  };
}

function isPartlyRead(cluster: MapCluster): boolean {
  return isObserved(cluster) && cluster.gaps.some(({ what }) => !HARMLESS_GAPS.has(what));
}

function worstByCluster(incidents: readonly { status: HealthStatus; clusterNames: string[] }[]) {
  const worst = new Map<string, HealthStatus>();
  for (const { status, clusterNames } of incidents) {
    for (const name of clusterNames) {
      const known = worst.get(name);
      if (known === undefined || rankOf(status) < rankOf(known)) worst.set(name, status);
    }
  }
  return worst;
}
