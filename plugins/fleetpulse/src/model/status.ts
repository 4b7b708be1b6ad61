import type { CountsFragment, HealthStatus, ServiceView } from 'backstage-plugin-fleetpulse-common';

/** The gateway's order for roll-ups. SUSPENDED is last because it counts only when all are. */
const WORST_FIRST = [
  ['UNHEALTHY', 'unhealthy'],
  ['DEGRADED', 'degraded'],
  ['UNKNOWN', 'unknown'],
  ['PROGRESSING', 'progressing'],
  ['HEALTHY', 'healthy'],
  ['SUSPENDED', 'suspended'],
] as const;

export type Workload = ServiceView['workloads']['nodes'][number];

export interface ClusterShare {
  clusterName: string;
  worst: Workload;
  workloads: number;
  /** When its oldest evidence was confirmed. Null if some never was. */
  observedAt: string | null;
}

/** The statuses that occur, worst first. */
export function tally(counts: CountsFragment): { status: HealthStatus; count: number }[] {
  return WORST_FIRST.map(([status, key]) => ({ status, count: counts[key] })).filter(
    ({ count }) => count > 0,
  );
}

export function overallStatus(counts: CountsFragment): HealthStatus {
  return tally(counts)[0]?.status ?? 'UNKNOWN';
}

/** A service's health in each cluster, worst first. */
export function byCluster(workloads: readonly Workload[]): ClusterShare[] {
  const rank = ({ health }: Workload) => WORST_FIRST.findIndex(([s]) => s === health.status);
  const shares = new Map<string, ClusterShare>();
  for (const workload of [...workloads].sort((a, b) => rank(a) - rank(b))) {
    const { clusterName, health } = workload;
    const share = shares.get(clusterName) ?? {
      clusterName,
      worst: workload,
      workloads: 0,
      observedAt: health.observedAt,
    };
    share.workloads += 1;
    share.observedAt = older(share.observedAt, health.observedAt);
    shares.set(clusterName, share);
  }
  return [...shares.values()];
}

function older(a: string | null, b: string | null): string | null {
  if (a === null || b === null) return null;
  return Date.parse(a) <= Date.parse(b) ? a : b;
}
