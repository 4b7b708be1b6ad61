import { LRUCache } from 'lru-cache';
import type { Clock } from '../runtime/clock.ts';
import { unavailable } from './identity.ts';

export type BriefCache<T> = (key: string, load: () => Promise<T>) => Promise<T>;

const MAX_ENTRIES = 10_000;
const MAX_LOADING = 2000;
const FAILURE_TTL_MS = 1000;

/**
 * Remembers each answer for `ttlMs` from when it was asked for, and never serves an older one.
 * Callers of one key share a load. Failures are kept apart, so that bad tokens evict no good one.
 */
export function createBriefCache<T>(ttlMs: number, clock: Clock): BriefCache<T> {
  type Entry = { outcome: Promise<T>; untilMs: number };
  const answers = new LRUCache<string, Entry>({ max: MAX_ENTRIES });
  const failures = new LRUCache<string, Entry>({ max: MAX_ENTRIES });
  const loading = new Map<string, Promise<T>>();

  function start(key: string, load: () => Promise<T>): Promise<T> {
    const askedAtMs = clock.elapsedMs();
    const outcome = load();
    const keep = (cache: typeof answers, untilMs: number) => {
      loading.delete(key);
      cache.set(key, { outcome, untilMs });
    };
    loading.set(key, outcome);
    outcome.then(
      () => keep(answers, askedAtMs + ttlMs),
      () => keep(failures, clock.elapsedMs() + Math.min(ttlMs, FAILURE_TTL_MS)),
    );
    return outcome;
  }

  return (key, load) => {
    for (const cache of [answers, failures]) {
      const entry = cache.get(key);
      if (entry && clock.elapsedMs() < entry.untilMs) return entry.outcome;
    }
    const shared = loading.get(key);
    if (shared) return shared;
    if (loading.size < MAX_LOADING) return start(key, load);
    const cause = new Error(`${MAX_LOADING} checks are already waiting`);
    return Promise.reject(unavailable('Too many callers are being checked. Try again', cause));
  };
}
