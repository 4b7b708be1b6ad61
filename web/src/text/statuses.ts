import type { CountsFragment, HealthStatus } from '../api/generated.ts';

/** Worst first, as in the gateway's roll-ups. */
export const STATUSES: readonly HealthStatus[] = [
  'UNHEALTHY',
  'DEGRADED',
  'UNKNOWN',
  'PROGRESSING',
  'HEALTHY',
  'SUSPENDED',
];

/** The statuses that want someone's attention. */
export const TROUBLE: readonly HealthStatus[] = ['UNHEALTHY', 'DEGRADED', 'UNKNOWN'];

/** Each status in running text, in URLs and class names, and as a field of HealthCounts. */
export const WORD: Record<HealthStatus, keyof CountsFragment> = {
  UNHEALTHY: 'unhealthy',
  DEGRADED: 'degraded',
  UNKNOWN: 'unknown',
  PROGRESSING: 'progressing',
  HEALTHY: 'healthy',
  SUSPENDED: 'suspended',
};

export function rankOf(status: HealthStatus): number {
  return STATUSES.indexOf(status);
}

export function totalOf(counts: CountsFragment): number {
  return STATUSES.reduce((sum, status) => sum + counts[WORD[status]], 0);
}

/** An unreachable cluster has a fresh verdict of its own, yet nothing in it can be seen. */
export function isObserved({
  health,
}: {
  health: { status: HealthStatus; reason: string };
}): boolean {
  return health.status !== 'UNKNOWN' && health.reason !== 'ClusterNotReachable';
}
