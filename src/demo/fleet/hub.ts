import type { Draft } from '../protocol/object-store.ts';
import type { SimulatedCluster } from './cluster.ts';
import { microTimestamp, timestamp } from './conditions.ts';

export const HEARTBEAT_INTERVAL_MS = 5000;

export interface Hub {
  /** Lets every member's agent report, if it can. */
  heartbeat(): void;
}

/** What a hub last heard from a member's agent. */
export interface Report {
  member: SimulatedCluster;
  renewedAtMs: number;
  /** Undefined once the agent has been silent for too long. */
  ready: boolean | undefined;
  since: string;
}

export function firstReport(member: SimulatedCluster): Report {
  return { member, renewedAtMs: Date.now(), ready: true, since: member.createdAt };
}

export function nextReport(last: Report, graceMs: number): Report {
  const { member } = last;
  const nowMs = Date.now();
  const heard = member.mode === 'up' || member.mode === 'notReady';
  const remembered = nowMs - last.renewedAtMs > graceMs ? undefined : last.ready;
  const ready = heard ? member.mode === 'up' : remembered;
  return {
    member,
    renewedAtMs: heard ? nowMs : last.renewedAtMs,
    ready,
    since: ready === last.ready ? last.since : timestamp(nowMs),
  };
}

export function lease(
  namespace: string,
  name: string,
  renewedAtMs: number,
  seconds: number,
): Draft {
  return {
    metadata: { name, namespace },
    spec: {
      holderIdentity: name,
      leaseDurationSeconds: seconds,
      renewTime: microTimestamp(renewedAtMs),
    },
  };
}
