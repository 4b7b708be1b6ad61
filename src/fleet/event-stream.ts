import type { LogEntry } from '../model/log.ts';
import type { Clock } from '../runtime/clock.ts';
import type { Store } from '../store/store.ts';
import type { FleetEvent } from './fleet.ts';
import { cursorExpired, cursorOf, seqOf } from './log-reader.ts';
import type { LogTail } from './log-tail.ts';

const REPLAY_SIZE = 256;
/** A subscriber whose filter lets nothing through still learns how far the log has come. */
const BOOKMARK_EVERY_MS = 30_000;
const DONE = { done: true, value: undefined } as const;

export interface EventSource {
  store: Store;
  tail: LogTail;
  clock: Clock;
  /** The entry as this subscriber is to get it, or undefined to pass over it. */
  eventOf(entry: LogEntry): FleetEvent | undefined;
}

export async function openEventStream(
  source: EventSource,
  after: string | undefined,
): Promise<AsyncIterableIterator<FleetEvent>> {
  const { store, tail } = source;
  if (after === undefined) return new EventStream(source, tail.headSeq);
  const seq = seqOf(store, after);
  // The cursor may come from a replica that is further along than this one.
  if (seq > tail.headSeq) await store.catchUp();
  if (seq > tail.headSeq) throw cursorExpired('it is ahead of the log');
  if (seq < tail.headSeq) await readAfter(store, seq, 1);
  return new EventStream(source, seq);
}

async function readAfter(store: Store, afterSeq: number, limit: number): Promise<LogEntry[]> {
  const { entries } = await store.readLog({ afterSeq, limit });
  if (entries[0]?.seq !== afterSeq + 1) throw cursorExpired('what followed it has been pruned');
  return entries;
}

/** A position in the log. Call `next` again only once the last call has settled. */
class EventStream implements AsyncIterableIterator<FleetEvent> {
  readonly #source: EventSource;
  #seq: number;
  #sentSeq: number;
  #sentAtMs: number;
  /** Entries read from the store, last first. */
  #replay: LogEntry[] = [];
  #ended = false;
  #wake: (() => void) | undefined;

  constructor(source: EventSource, seq: number) {
    this.#source = source;
    this.#seq = this.#sentSeq = seq;
    this.#sentAtMs = source.clock.elapsedMs();
  }

  [Symbol.asyncIterator](): this {
    return this;
  }

  async next(): Promise<IteratorResult<FleetEvent, undefined>> {
    const { store, tail } = this.#source;
    while (!this.#ended) {
      if (this.#seq > tail.headSeq)
        throw cursorExpired('the log has gone back to an earlier state');
      if (this.#seq === tail.headSeq) {
        if (this.#bookmarkInMs() <= 0) return this.#send({ cursor: cursorOf(store, this.#seq) });
        await this.#idle();
        continue;
      }
      const entry = this.#replay.pop() ?? tail.at(this.#seq + 1);
      if (!entry) {
        // SQLite answers without yielding, and a long replay must not hold up the probes.
        await new Promise(setImmediate);
        const entries = await readAfter(store, this.#seq, REPLAY_SIZE);
        // The store can be ahead of this replica, and an event must not come before its state.
        this.#replay = entries.filter(({ seq }) => seq <= tail.headSeq).toReversed();
        continue;
      }
      this.#seq = entry.seq;
      const event = this.#source.eventOf(entry);
      if (event) return this.#send(event);
    }
    return DONE;
  }

  return(): Promise<IteratorResult<FleetEvent, undefined>> {
    this.#ended = true;
    this.#wake?.();
    return Promise.resolve(DONE);
  }

  #send(value: FleetEvent): IteratorResult<FleetEvent, undefined> {
    this.#sentSeq = this.#seq;
    this.#sentAtMs = this.#source.clock.elapsedMs();
    return { done: false, value };
  }

  #bookmarkInMs(): number {
    if (this.#sentSeq === this.#seq) return Infinity;
    return this.#sentAtMs + BOOKMARK_EVERY_MS - this.#source.clock.elapsedMs();
  }

  #idle(): Promise<void> {
    const { tail } = this.#source;
    return new Promise((resolve) => {
      const wake = () => {
        clearTimeout(timer);
        tail.forget(wake);
        resolve();
      };
      const waitMs = this.#bookmarkInMs();
      const timer = waitMs === Infinity ? undefined : setTimeout(wake, waitMs);
      this.#wake = wake;
      tail.wait(wake);
    });
  }
}
