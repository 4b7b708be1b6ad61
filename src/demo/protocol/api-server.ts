import type { KindName } from './kinds.ts';
import type { ObjectStore } from './object-store.ts';

/**
 * - `refuse`: every connection is reset.
 * - `hang`: nothing is answered, and watches fall silent. Open connections still answer PINGs.
 * - `notReady`: etcd is down, so `/readyz` and reads fail.
 */
export type ClusterMode = 'up' | 'refuse' | 'hang' | 'notReady';

/** `probes` are `/readyz`, `/livez` and `/healthz`. `discovery` includes `/version`. */
export const COUNTERS = ['connections', 'probes', 'discovery', 'gets', 'lists', 'watches'] as const;

export type RequestCounts = Record<(typeof COUNTERS)[number], number>;

export function noRequests(): RequestCounts {
  return { connections: 0, probes: 0, discovery: 0, gets: 0, lists: 0, watches: 0 };
}

/** What the protocol needs to know of a cluster. */
export interface ApiServer {
  readonly mode: ClusterMode;
  readonly token: string;
  readonly gitVersion: string;
  readonly served: readonly KindName[];
  readonly store: ObjectStore;
  readonly counts: RequestCounts;
}
