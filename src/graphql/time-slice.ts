import type { Clock } from '../runtime/clock.ts';

const SLICE_MS = 25;

/**
 * Keeps a long replay, or a burst to many subscribers, from starving probes and queries. The
 * function returns a promise to wait for once its callers have used up this turn of the event loop.
 */
export function createTimeSlice(clock: Clock): () => Promise<void> | undefined {
  let turn: { endsAtMs: number; next: Promise<void> } | undefined;
  return () => {
    const nowMs = clock.elapsedMs();
    turn ??= {
      endsAtMs: nowMs + SLICE_MS,
      next: new Promise((resolve) => {
        setImmediate(() => {
          turn = undefined;
          resolve();
        });
      }),
    };
    return nowMs > turn.endsAtMs ? turn.next : undefined;
  };
}
