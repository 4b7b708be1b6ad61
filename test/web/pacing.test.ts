import { afterEach, beforeEach, expect, it, vi } from 'vitest';
import { coalesce, pause } from '../../web/src/live/pacing.ts';

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

function reader(durationMs: number) {
  const controller = new AbortController();
  const startMs = performance.now();
  const starts: number[] = [];
  const ask = coalesce(async () => {
    starts.push(performance.now() - startMs);
    await pause(durationMs, controller.signal);
  }, controller.signal);
  return { ask, starts, controller };
}

it('reads at once, and turns a storm of changes into one more read', async () => {
  const { ask, starts } = reader(10);
  for (let change = 0; change < 10_000; change++) ask();
  await vi.advanceTimersByTimeAsync(60_000);
  expect(starts).toEqual([0, 1010]);
});

it('does not lose a change that arrives while it rests', async () => {
  const { ask, starts } = reader(10);
  ask();
  await vi.advanceTimersByTimeAsync(500);
  ask();
  await vi.advanceTimersByTimeAsync(60_000);
  expect(starts).toEqual([0, 1010]);
});

it.each([
  [500, 2500],
  [3000, 8000],
])('after a read of %i ms, starts the next at %i ms', async (durationMs, nextMs) => {
  const { ask, starts } = reader(durationMs);
  ask();
  ask();
  await vi.advanceTimersByTimeAsync(60_000);
  expect(starts).toEqual([0, nextMs]);
});

it('reads no more, and leaves no timer, once its view is gone', async () => {
  const { ask, starts, controller } = reader(10);
  ask();
  ask();
  await vi.advanceTimersByTimeAsync(100);
  controller.abort();
  expect(vi.getTimerCount()).toBe(0);
  await vi.advanceTimersByTimeAsync(60_000);
  expect(starts).toEqual([0]);
});
