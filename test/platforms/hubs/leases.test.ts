import { describe, expect, it } from 'vitest';
import { Renewals } from '../../../src/platforms/hubs/leases.ts';

const HOUR_MS = 3_600_000;

function start() {
  let nowMs = 0;
  const renewals = new Renewals({ nowMs: () => nowMs, elapsedMs: () => nowMs });
  /** Gives the time that the renewal is taken to have. */
  return (atMs, renewTimeMs, watched) => {
    nowMs = atMs;
    renewals.see('a', { renewTimeMs, durationSeconds: 40 }, watched);
    return renewals.atMs('a');
  };
}

describe('a renewal', () => {
  it("has its Lease's own time when the clocks agree", () => {
    const see = start();
    expect(see(50_000, 20_000, false)).toBe(20_000);
    expect(see(60_100, 60_000, true)).toBe(60_000);
  });

  it('by a slow clock is old until one is watched, and is corrected from then on', () => {
    const see = start();
    expect(see(0, -HOUR_MS, false)).toBe(-HOUR_MS);
    expect(see(10_000, 10_000 - HOUR_MS, true)).toBe(10_000);
    expect(see(500_000, 20_000 - HOUR_MS, false)).toBe(20_000);
  });

  it('by a fast clock is never in the future, and ages although it is seen again', () => {
    const see = start();
    expect(see(0, HOUR_MS, false)).toBe(0);
    expect(see(90_000, HOUR_MS, false)).toBe(0);
  });

  it('that moves backwards is no sign of life', () => {
    const see = start();
    see(0, 0, false);
    expect(see(1000, -HOUR_MS, true)).toBe(-HOUR_MS);
  });
});
