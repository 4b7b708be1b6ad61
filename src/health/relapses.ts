/**
 * A container with no readiness probe is ready whenever it runs, so between crashes its workload's
 * counters are perfect. One that keeps losing replicas is therefore put on probation each time
 * they return, and for that long its pods are read although it looks healthy.
 */

import type { Finding } from './finding.ts';
import { MINUTE_MS } from './lifecycle.ts';
import type { Memory } from './resource.ts';

/** The kubelet forgets a container's crashes once it has run for this long. */
export const STABLE_RUN_MS = 10 * MINUTE_MS;

/** How long something must stay up to show that it is past failing after `ranMs`. */
export function probationMs(ranMs: number): number {
  return Math.min(STABLE_RUN_MS, Math.max(MINUTE_MS, 2 * ranMs));
}

/**
 * What to remember while replicas are missing: `wasLost`, and `spellMs`, the longest that they
 * stayed in a series of short recoveries.
 */
export function whileShort(memory: Memory | undefined, lost: boolean, nowMs: number): Memory {
  const { recoveredMs, spellMs, wasLost } = memory ?? {};
  const down = { ...((lost || wasLost !== undefined) && { wasLost: 1 }) };
  if (recoveredMs === undefined) return { ...down, ...(spellMs !== undefined && { spellMs }) };
  const upMs = nowMs - recoveredMs;
  return lost && upMs < STABLE_RUN_MS ? { ...down, spellMs: Math.max(upMs, spellMs ?? 0) } : down;
}

/** Adds the probation, if there is one, to the finding that all replicas are available. */
export function whileWhole(settled: Finding, memory: Memory | undefined, nowMs: number): Finding {
  const recoveredMs = memory?.wasLost === undefined ? memory?.recoveredMs : nowMs;
  if (recoveredMs === undefined || nowMs - recoveredMs >= STABLE_RUN_MS) return settled;
  const spellMs = memory?.spellMs;
  const kept = { ...settled.memory, recoveredMs };
  if (spellMs === undefined) return { ...settled, memory: kept };
  const untilMs = recoveredMs + probationMs(spellMs);
  return nowMs < untilMs
    ? { ...settled, untilMs, memory: { ...kept, spellMs, onProbation: 1 } }
    : { ...settled, memory: { ...kept, spellMs } };
}

/** When the present probation began. Undefined outside one. */
export function probationStartMs(memory: Memory | undefined): number | undefined {
  return memory?.onProbation === undefined ? undefined : memory.recoveredMs;
}
