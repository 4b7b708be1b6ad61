/**
 * Tells pods that are still coming from pods that were lost. The counters of a workload look the
 * same for both, so a watching gateway remembers how many were available before.
 */

import { extended } from '../model/json.ts';
import { finding } from './finding.ts';
import type { Finding } from './finding.ts';
import { byDeadline, createdAtMs, MINUTE_MS, READY_WAIT_MS } from './lifecycle.ts';
import { whileShort, whileWhole } from './relapses.ts';
import type { Resource } from './resource.ts';

/** Kubernetes' default for a Deployment. */
export const PROGRESS_DEADLINE_MS = 10 * MINUTE_MS;

export interface Replicas {
  desired: number;
  available: number;
  updated: number;
  /** Pods are being replaced by a new revision. */
  updating: boolean;
  /** What to believe with nothing to remember: that missing pods have yet to start. */
  looksNew: boolean;
  /** How long it may go without progress. Undefined: its own controller says when it has failed. */
  deadlineMs: number | undefined;
}

export function tally({ available, desired }: Pick<Replicas, 'available' | 'desired'>): string {
  return `${available} of ${desired} replicas available`;
}

/** DEGRADED while some replicas serve. */
export function shortfall(counts: Pick<Replicas, 'available' | 'desired'>): Finding {
  const status = counts.available > 0 ? 'DEGRADED' : 'UNHEALTHY';
  return finding(status, 'ReplicasUnavailable', tally(counts));
}

export function readReplicas(resource: Resource, replicas: Replicas): Finding {
  const { desired, available, updated, updating } = replicas;
  const { live, generation = 0 } = resource;
  if (!updating && available >= desired) {
    const settled =
      desired === 0
        ? finding('SUSPENDED', 'ScaledToZero', 'It is scaled to zero')
        : finding('HEALTHY', 'ReplicasAvailable', tally(replicas));
    if (live === undefined) return settled;
    const whole = extended(settled, { memory: { generation, had: desired } });
    return desired === 0 ? whole : whileWhole(whole, live.memory, live.nowMs);
  }
  const had = updating ? 0 : hadAvailable(resource, replicas);
  const lost = available < Math.min(had, desired);
  if (live === undefined) return lost ? shortfall(replicas) : underWay(replicas);

  // Only a new best counts as progress, so that a pod that comes and goes cannot hold the deadline off.
  const before = live.memory?.generation === generation ? live.memory : undefined;
  const best = Math.max(available + updated, before?.best ?? 0);
  const sinceMs = (best === before?.best ? before.sinceMs : undefined) ?? live.nowMs;
  const found = lost ? shortfall(replicas) : untilStalled(resource, replicas, sinceMs);
  const relapses = whileShort(live.memory, lost, live.nowMs);
  return { ...found, memory: { generation, had, best, sinceMs, ...relapses } };
}

/** For an operator's replicas, which may be machines or databases and take long to start. */
export function readOperatorReplicas(
  resource: Resource,
  counts: Pick<Replicas, 'available' | 'desired' | 'updated'>,
): Finding {
  const updating = counts.updated < counts.desired;
  return readReplicas(resource, { ...counts, updating, looksNew: true, deadlineMs: READY_WAIT_MS });
}

function hadAvailable(resource: Resource, { desired, looksNew }: Replicas): number {
  const remembered = resource.live?.memory?.had;
  if (remembered !== undefined) return remembered;
  return looksNew ? 0 : desired;
}

/** Whether a watching gateway sees it so soon after its creation that its pods may be starting. */
export function isYoung(resource: Resource): boolean {
  const sinceMs = createdAtMs(resource);
  if (resource.live === undefined || sinceMs === undefined) return false;
  return resource.live.nowMs - sinceMs < PROGRESS_DEADLINE_MS;
}

function underWay(replicas: Replicas): Finding {
  return replicas.updating
    ? finding('PROGRESSING', 'RollingOut', `${tally(replicas)}, ${replicas.updated} updated`)
    : finding('PROGRESSING', 'ReplicasStarting', tally(replicas));
}

function untilStalled(resource: Resource, replicas: Replicas, sinceMs: number): Finding {
  const going = underWay(replicas);
  if (replicas.deadlineMs === undefined) return going;
  const stalled = {
    ...shortfall(replicas),
    reason: 'ProgressStalled',
    message: `It has stopped making progress: ${going.message}`,
    progressing: true,
  };
  return byDeadline(resource, { sinceMs, forMs: replicas.deadlineMs }, going, stalled);
}
