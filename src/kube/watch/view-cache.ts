import { isDeepStrictEqual } from 'node:util';
import { sameJson, type JsonObject } from '../../model/json.ts';
import type { Logger } from '../../runtime/logger.ts';
import type { View, WatchListener, WatchState } from '../types.ts';

export const SYNCING: WatchState = { phase: 'syncing' };
export const LIVE: WatchState = { phase: 'live' };

/** One view's projections of a target, and those who listen to them. */
export class ViewCache<T> {
  readonly items = new Map<string, T>();
  readonly metadataOnly: boolean;
  readonly background: boolean;
  state: WatchState = SYNCING;
  /** Whether a whole list has gone through it. */
  filled = false;
  users = 0;
  readonly #view: View<T>;
  readonly #logger: Logger;
  readonly #subscriptions = new Set<{ listener: WatchListener<T> }>();
  /** Objects that the view threw on. While there are any, its items are not the whole truth. */
  readonly #unreadable = new Set<string>();
  #sourceState: WatchState = SYNCING;

  constructor(view: View<T>, logger: Logger) {
    this.#view = view;
    this.#logger = logger;
    this.metadataOnly = view.metadataOnly === true;
    this.background = view.background === true;
  }

  /** Replays the cache once the caller has returned. Returns a way to stop. */
  listen(listener: WatchListener<T>): () => void {
    const subscription = { listener };
    let stopped = false;
    queueMicrotask(() => {
      for (const [key, item] of this.items) {
        if (!stopped) this.#guard(() => listener.onChange?.(key, item, undefined));
      }
      if (!stopped && this.state !== SYNCING) this.#guard(() => listener.onState?.(this.state));
      if (!stopped) this.#subscriptions.add(subscription);
    });
    return () => {
      stopped = true;
      this.#subscriptions.delete(subscription);
    };
  }

  /** Every object that has left a mark here. */
  keys(): string[] {
    return [...this.items.keys(), ...this.#unreadable];
  }

  /** Undefined removes the object. */
  put(key: string, object: JsonObject | undefined): void {
    let after: T | undefined;
    try {
      after = object && this.#view.project(object);
    } catch (error) {
      if (this.#unreadable.size === 0) this.#logger.error({ err: error, key }, 'A view failed');
      this.#unreadable.add(key);
      return this.setState(this.#sourceState);
    }
    const before = this.items.get(key);
    if (!isDeepStrictEqual(before, after)) {
      if (after === undefined) this.items.delete(key);
      else this.items.set(key, after);
      for (const { listener } of this.#subscriptions) {
        this.#guard(() => listener.onChange?.(key, after, before));
      }
    }
    if (this.#unreadable.delete(key)) this.setState(this.#sourceState);
  }

  setState(sourceState: WatchState): void {
    this.#sourceState = sourceState;
    const [unreadable] = this.#unreadable;
    const state: WatchState =
      sourceState.phase === 'live' && unreadable !== undefined
        ? {
            phase: 'interrupted',
            problem: { reason: 'RequestFailed', message: `Cannot make sense of ${unreadable}` },
          }
        : sourceState;
    if (sameJson(state, this.state)) return;
    this.state = state;
    for (const { listener } of this.#subscriptions) this.#guard(() => listener.onState?.(state));
  }

  close(): void {
    this.#subscriptions.clear();
  }

  #guard(call: () => void): void {
    try {
      call();
    } catch (error) {
      this.#logger.error({ err: error }, 'A watch listener failed');
    }
  }
}
