/** What the working parts report for metrics. Every label comes from a small, fixed set. */
export interface Meter {
  probed(durationMs: number, status: string): void;
  watchRestarted(reason: string): void;
  /** `target` is `store`, or the system whose status could not be written. */
  writeFailed(target: string): void;
}

export const NO_METER: Meter = { probed() {}, watchRestarted() {}, writeFailed() {} };
