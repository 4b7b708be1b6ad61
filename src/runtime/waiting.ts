const MAX_TIMER_MS = 2 ** 31 - 1;

/** A timer's delay for a deadline: never so short that it spins, nor so long that it fires at once. */
export function deadlineDelayMs(leftMs: number): number {
  return Math.min(MAX_TIMER_MS, Math.max(1000, leftMs));
}

/** Resolves after the time, or at once when the signal aborts. Check the signal afterwards. */
export function sleep(ms: number, signal?: AbortSignal): Promise<void> {
  if (signal?.aborted) return Promise.resolve();
  return new Promise((resolve) => {
    const timer = setTimeout(wake, ms);
    signal?.addEventListener('abort', wake);
    function wake() {
      clearTimeout(timer);
      signal?.removeEventListener('abort', wake);
      resolve();
    }
  });
}

/**
 * Runs `work` with a signal that aborts after `timeoutMs` or with `parent`. It stands in for
 * AbortSignal.any, which on Node 20 keeps every child of a long-lived signal alive.
 */
export async function withDeadline<T>(
  timeoutMs: number,
  parent: AbortSignal | undefined,
  work: (signal: AbortSignal) => Promise<T>,
): Promise<T> {
  const controller = new AbortController();
  const abort = () => controller.abort(parent?.reason);
  const timer = setTimeout(
    () => controller.abort(new DOMException(`No answer within ${timeoutMs} ms`, 'TimeoutError')),
    timeoutMs,
  );
  if (parent?.aborted) abort();
  parent?.addEventListener('abort', abort);
  try {
    return await work(controller.signal);
  } finally {
    clearTimeout(timer);
    parent?.removeEventListener('abort', abort);
  }
}

/** The promise's outcome, or `fallback` if the signal aborts first. The work itself goes on. */
export function unlessAborted<T>(work: Promise<T>, signal: AbortSignal, fallback: T): Promise<T> {
  return new Promise((resolve, reject) => {
    const abort = () => resolve(fallback);
    if (signal.aborted) abort();
    signal.addEventListener('abort', abort);
    work.then(resolve, reject).finally(() => signal.removeEventListener('abort', abort));
  });
}
