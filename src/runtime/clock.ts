export interface Clock {
  /** Wall time, for timestamps. It can jump. */
  nowMs(): number;
  /** Time since some fixed moment, for durations. It never jumps. */
  elapsedMs(): number;
}

export const systemClock: Clock = {
  nowMs: () => Date.now(),
  elapsedMs: () => performance.now(),
};
