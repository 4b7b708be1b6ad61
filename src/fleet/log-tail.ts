import type { LogEntry } from '../model/log.ts';

/** Subscribers that are further behind than this read from the store. */
const TAIL_LENGTH = 4096;

/** The newest entries of the log, and a way to wait for the next. */
export class LogTail {
  readonly #ring = new Map<number, LogEntry>();
  #waiters = new Set<() => void>();
  headSeq = 0;

  append(entries: readonly LogEntry[], headSeq: number): void {
    if (headSeq === this.headSeq) return;
    for (const entry of entries.slice(-TAIL_LENGTH)) this.#ring.set(entry.seq % TAIL_LENGTH, entry);
    this.headSeq = headSeq;
    const waiters = this.#waiters;
    this.#waiters = new Set();
    for (const wake of waiters) wake();
  }

  clear(): void {
    this.#ring.clear();
  }

  at(seq: number): LogEntry | undefined {
    const entry = this.#ring.get(seq % TAIL_LENGTH);
    return entry?.seq === seq ? entry : undefined;
  }

  /** Calls `wake` once, when the head next moves. */
  wait(wake: () => void): void {
    this.#waiters.add(wake);
  }

  forget(wake: () => void): void {
    this.#waiters.delete(wake);
  }
}
