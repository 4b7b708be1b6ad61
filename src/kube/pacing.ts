/** Keeps a thousand clusters from doing the same costly thing at the same moment. */

/** Where a caller waits. Those in one place go in order of arrival. */
export type Place = 'front' | 'middle' | 'back';

export interface Gate {
  /** Waits for a slot. Resolves with a way to give it back. */
  enter(place?: Place): Promise<() => void>;
}

/**
 * Lets `slots` callers work at once. A slot frees itself after `leaseMs`, so callers that hang
 * delay the queue but cannot hold it. The lease starts in a turn of its own, so that a busy
 * process admits fewer.
 */
export function createGate(slots: number, leaseMs: number, turn = ownTurn): Gate {
  const waiting: Record<Place, (() => void)[]> = { front: [], middle: [], back: [] };
  let free = slots;
  return {
    async enter(place = 'middle') {
      if (free > 0) free--;
      else await new Promise<void>((resolve) => waiting[place].push(resolve));
      await turn();
      let held = true;
      const lease = setTimeout(leave, leaseMs);
      function leave() {
        if (!held) return;
        held = false;
        clearTimeout(lease);
        const next = waiting.front.shift() ?? waiting.middle.shift() ?? waiting.back.shift();
        if (next) next();
        else free++;
      }
      return leave;
    },
  };
}

/** The function resolves for one caller in each turn of the event loop, so I/O runs between them. */
export function createTurnQueue(): () => Promise<void> {
  const turns: (() => void)[] = [];
  function giveTurn(): void {
    turns.shift()?.();
    if (turns.length > 0) setImmediate(giveTurn);
  }
  return () =>
    new Promise((resolve) => {
      if (turns.push(resolve) === 1) setImmediate(giveTurn);
    });
}

/** Reads are both admitted and parsed in this queue, so that unparsed answers cannot pile up. */
export const ownTurn = createTurnQueue();

const STALL_MS = 100;
const MAX_STALL_ALLOWANCE_MS = 1000;
const MAX_STALL_ALLOWANCES = 3;

/**
 * A timeout that does not blame the peer for this process's own stall: when it fires late, the
 * answer may be waiting unread, so it allows a little more. Returns a way to cancel it.
 */
export function startDeadline(timeoutMs: number, expire: () => void): () => void {
  let allowances = MAX_STALL_ALLOWANCES;
  let dueMs = performance.now() + timeoutMs;
  let timer = setTimeout(check, timeoutMs);
  function check() {
    if (allowances-- === 0) return expire();
    const lateMs = performance.now() - dueMs;
    // Even on time, sockets get one more poll.
    const extraMs = lateMs < STALL_MS ? 1 : Math.min(lateMs, MAX_STALL_ALLOWANCE_MS);
    if (lateMs < STALL_MS) allowances = 0;
    dueMs = performance.now() + extraMs;
    timer = setTimeout(check, extraMs);
  }
  return () => clearTimeout(timer);
}

/** Between the time and a quarter more. */
export function jittered(ms: number): number {
  return ms * (1 + Math.random() / 4);
}

const TICK_MS = 500;

/** The wait, shortened to end on a tick. Waking costs more than the work, so timers share that. */
export function untilTickMs(ms: number): number {
  return Math.ceil(ms - ((performance.now() + ms) % TICK_MS));
}
