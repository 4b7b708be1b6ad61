/** What can happen to a workload, as pure steps from one state to the next. */

import type { Template } from './catalog.ts';

/** `badImage` is a rollout that sticks. The others strike the pods that are running. */
export type Fault = 'crashLoop' | 'oomKilled' | 'unschedulable' | 'badImage';

export interface Release {
  revision: number;
  version: string;
  /** When its pods were created. */
  at: string;
}

export interface WorkloadState {
  generation: number;
  release: Release;
  changedAt: string;
  /** `release` is replacing `from`, and `done` of its pods are ready. */
  rollout?: { from: Release; done: number };
  fault?: { type: Fault; pods: number };
}

export function initialState({ version }: Template, at: string): WorkloadState {
  return { generation: 1, release: { revision: 1, version, at }, changedAt: at };
}

function startRollout({ generation, release }: WorkloadState, at: string): WorkloadState {
  const version = release.version.replace(/\d+$/, (patch) => String(Number(patch) + 1));
  return {
    generation: generation + 1,
    release: { revision: release.revision + 1, version, at },
    changedAt: at,
    rollout: { from: release, done: 0 },
  };
}

/** Starts a rollout, or gets one more pod of it ready. */
export function advanced(state: WorkloadState, desired: number, at: string): WorkloadState {
  const { rollout, ...rest } = mended(state, at);
  if (!rollout) return startRollout(rest, at);
  const done = rollout.done + 1;
  return { ...rest, changedAt: at, ...(done < desired && { rollout: { ...rollout, done } }) };
}

export function failed(state: WorkloadState, type: Fault, pods: number, at: string): WorkloadState {
  const { rollout: _abandoned, ...steady } = mended(state, at);
  const base = type === 'badImage' ? startRollout(steady, at) : steady;
  return { ...base, changedAt: at, fault: { type, pods } };
}

/** A bad image is rolled back. After any other fault, the pods are replaced. */
export function mended(state: WorkloadState, at: string): WorkloadState {
  const { fault, rollout, generation, release } = state;
  if (!fault) return state;
  if (rollout) return { generation: generation + 1, release: rollout.from, changedAt: at };
  return { generation, release: { ...release, at }, changedAt: at };
}
