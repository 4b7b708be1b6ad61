export interface Listeners<Args extends unknown[]> {
  /** Returns a function that removes the listener. */
  add(this: void, listener: (...args: Args) => void): () => void;
  emit(this: void, ...args: Args): void;
}

export function createListeners<Args extends unknown[] = []>(): Listeners<Args> {
  const listeners = new Set<(...args: Args) => void>();
  return {
    add(listener) {
      listeners.add(listener);
      return () => void listeners.delete(listener);
    },
    emit(...args) {
      for (const listener of listeners) listener(...args);
    },
  };
}
