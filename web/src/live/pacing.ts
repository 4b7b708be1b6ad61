const MIN_REST_MS = 1000;
const MAX_REST_MS = 5000;
/** A slow read rests this many times its own length, so a busy gateway is asked less often. */
const REST_FACTOR = 4;

/** Resolves after the delay, or as soon as the signal aborts. */
export function pause(delayMs: number, signal: AbortSignal): Promise<void> {
  return new Promise((resolve) => {
    const finish = () => {
      clearTimeout(timer);
      signal.removeEventListener('abort', finish);
      resolve();
    };
    const timer = setTimeout(finish, signal.aborted ? 0 : delayMs);
    signal.addEventListener('abort', finish);
  });
}

/**
 * Returns a function that asks for a run. The first request runs at once; any number made during
 * a run, or the rest after it, become one more run. `run` must not reject.
 */
export function coalesce(run: () => Promise<void>, signal: AbortSignal): () => void {
  let wanted = false;
  let busy = false;

  async function drain(): Promise<void> {
    busy = true;
    while (wanted && !signal.aborted) {
      wanted = false;
      const startMs = performance.now();
      await run();
      const restMs = (performance.now() - startMs) * REST_FACTOR;
      await pause(Math.min(MAX_REST_MS, Math.max(MIN_REST_MS, restMs)), signal);
    }
    busy = false;
  }

  return () => {
    wanted = true;
    if (!busy) void drain();
  };
}
