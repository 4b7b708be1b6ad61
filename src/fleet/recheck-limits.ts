import { LRUCache } from 'lru-cache';
import type { Limits } from '../model/settings.ts';
import type { Clock } from '../runtime/clock.ts';
import type { RecheckRefusal } from './fleet.ts';

const WINDOW_MS = 60_000;
/** With `max`, the room for all of them would be taken at once. */
const MAX_WINDOWS = { maxSize: 100_000, sizeCalculation: () => 1 };

/** Charges a caller one recheck for each cluster, or refuses and charges nothing. */
export type ChargeRecheck = (
  callerName: string,
  clusterNames: readonly string[],
) => RecheckRefusal | undefined;

type Windows = LRUCache<string, { endsAtMs: number; used: number }>;

/** Counts in windows of a minute, each opened by its first request. Each replica counts its own. */
export function createRecheckLimits(limits: Limits, clock: Clock): ChargeRecheck {
  const callers: Windows = new LRUCache(MAX_WINDOWS);
  const clusters: Windows = new LRUCache(MAX_WINDOWS);

  function windowOf(windows: Windows, key: string, nowMs: number) {
    let window = windows.get(key);
    if (!window || nowMs >= window.endsAtMs) {
      window = { endsAtMs: nowMs + WINDOW_MS, used: 0 };
      windows.set(key, window);
    }
    return window;
  }

  return (callerName, clusterNames) => {
    const nowMs = clock.elapsedMs();
    const charges = [
      {
        who: 'A caller may ask for',
        window: windowOf(callers, callerName, nowMs),
        cost: Math.max(1, clusterNames.length),
        limit: limits.rechecksPerCallerPerMinute,
      },
      ...clusterNames.map((name) => ({
        who: 'A cluster takes',
        window: windowOf(clusters, name, nowMs),
        cost: 1,
        limit: limits.rechecksPerClusterPerMinute,
      })),
    ];
    const over = charges.find(({ window, cost, limit }) => window.used + cost > limit);
    if (over) {
      return {
        code: 'RATE_LIMITED',
        message: `${over.who} at most ${over.limit} rechecks a minute`,
        retryAfterSeconds: Math.ceil((over.window.endsAtMs - nowMs) / 1000),
      };
    }
    for (const { window, cost } of charges) window.used += cost;
    return undefined;
  };
}
