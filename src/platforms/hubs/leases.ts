import type { ApiResource, View } from '../../kube/types.ts';
import { asNumber, asObject, asTimeMs } from '../../model/json.ts';
import type { Clock } from '../../runtime/clock.ts';

export const LEASES: ApiResource = {
  apiVersion: 'coordination.k8s.io/v1',
  kind: 'Lease',
  name: 'leases',
  namespaced: true,
  hasStatus: false,
  watchable: true,
};

/** A renewal that arrives within this of its own timestamp was made by a clock that is right. */
const DELIVERY_MS = 2000;

export interface Lease {
  /** By the holder's clock. */
  renewTimeMs: number;
  durationSeconds: number | undefined;
}

export const LEASE_VIEW: View<Lease> = {
  project(object) {
    const spec = asObject(object.spec);
    const renewTimeMs = asTimeMs(spec.renewTime);
    if (renewTimeMs === undefined) return undefined;
    return { renewTimeMs, durationSeconds: asNumber(spec.leaseDurationSeconds) };
  },
};

/**
 * When each Lease was last renewed, by our clock. A renewal that we watch happen is as new as its
 * arrival, and shows how far off its holder's clock is. One that we only find is dated by its
 * timestamp, corrected by that much, and never later than now.
 */
export class Renewals {
  readonly #clock: Clock;
  readonly #known = new Map<string, { lease: Lease; skewMs: number; atMs: number }>();

  constructor(clock: Clock) {
    this.#clock = clock;
  }

  /** `watched`: it came on a live watch, and not in a list. */
  see(key: string, lease: Lease | undefined, watched: boolean): void {
    if (!lease) return void this.#known.delete(key);
    const before = this.#known.get(key);
    if (before?.lease.renewTimeMs === lease.renewTimeMs) return;
    const nowMs = this.#clock.nowMs();
    let skewMs = before?.skewMs ?? 0;
    if (watched && before && lease.renewTimeMs > before.lease.renewTimeMs) {
      const lateMs = nowMs - lease.renewTimeMs;
      skewMs = Math.abs(lateMs) <= DELIVERY_MS ? 0 : lateMs;
    }
    this.#known.set(key, { lease, skewMs, atMs: Math.min(nowMs, lease.renewTimeMs + skewMs) });
  }

  atMs(key: string): number | undefined {
    return this.#known.get(key)?.atMs;
  }
}
