import type { Verdict } from '../model/verdict.ts';

export interface Thresholds {
  failureThresholdMs: number;
  successThresholdMs: number;
}

export interface Damped {
  published: Verdict;
  /** Results have differed from `published` since this time. */
  doubt?: { healthy: boolean; sinceMs: number };
}

/**
 * Takes in one probe's result. A new result is published once it has lasted its threshold, over at
 * least two probes; a contrary one restarts the clock. Failures of different kinds count as one
 * run, so a cluster that fails in changing ways is not kept green. The first result is not damped.
 */
export function damp(
  state: Damped | undefined,
  result: Verdict,
  atMs: number,
  thresholds: Thresholds,
): Damped {
  const healthy = result.status === 'HEALTHY';
  const thresholdMs = healthy ? thresholds.successThresholdMs : thresholds.failureThresholdMs;
  if (!state || thresholdMs === 0 || result.reason === state.published.reason) {
    return { published: result };
  }
  if (state.doubt?.healthy !== healthy) {
    return { published: state.published, doubt: { healthy, sinceMs: atMs } };
  }
  return atMs - state.doubt.sinceMs >= thresholdMs ? { published: result } : state;
}
