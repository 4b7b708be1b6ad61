const EVENTS_PER_TURN = 500;

/**
 * Keeps a long replay, or a burst to many subscribers, from starving probes and queries. The
 * function books a place for one event: it returns nothing if this turn of the event loop has room,
 * and otherwise a promise for the first turn that has.
 */
export function createTurns(): () => Promise<void> | undefined {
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
    if (booked === EVENTS_PER_TURN) {
      booked = 0;
      lastTurn = new Promise((resolve) => starts.push(resolve));
    }
    booked += 1;
    return lastTurn;
  };
}
