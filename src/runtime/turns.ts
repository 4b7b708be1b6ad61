/**
 * Keeps a burst of small jobs from starving probes and queries. The function books a place for one
 * job: it returns nothing if this turn of the event loop has room, and otherwise a promise for the
 * first turn that has.
 */
export function createTurns(perTurn: number): () => Promise<void> | undefined {
  const starts: (() => void)[] = [];
  let lastTurn: Promise<void> | undefined;
  let booked = 0;

  function advance(): void {
    const start = starts.shift();
    if (starts.length === 0) lastTurn = undefined;
    if (!start) {
      booked = 0;
      return;
    }
    start();
    setImmediate(advance);
  }

  return () => {
    if (booked === 0) setImmediate(advance);
    if (booked === perTurn) {
      booked = 0;
      lastTurn = new Promise((resolve) => starts.push(resolve));
    }
    booked += 1;
    return lastTurn;
  };
}
