import type { KubeClient, View, Watch, WatchListener, WatchPool, WatchTarget } from '../types.ts';
import { Reflector, type Observers } from './reflector.ts';
import { ViewCache } from './view-cache.ts';

export function createWatchPool(client: KubeClient, observers: Observers): WatchPool {
  const reflectors = new Map<string, Reflector>();
  let closed = false;

  function watch<T>(target: WatchTarget, view: View<T>, listener: WatchListener<T>): Watch<T> {
    const key = targetKey(target);
    const reflector = reflectors.get(key) ?? new Reflector(client, target, observers);
    if (closed) reflector.close();
    else reflectors.set(key, reflector);
    const { caches } = reflector.mirror;
    // A map cannot say that each cache has the type of the view that keys it.
    // oxlint-disable-next-line typescript/no-unsafe-type-assertion
    const known = caches.get(view) as ViewCache<T> | undefined;
    const cache = known ?? new ViewCache(view, observers.logger);
    caches.set(view, cache);
    cache.users++;
    const stopListening = cache.listen(listener);
    if (!known) reflector.viewAdded();
    let released = false;
    return {
      items: cache.items,
      get state() {
        return cache.state;
      },
      refresh: (keys, signal) => reflector.refresh(keys, signal),
      release() {
        if (released) return;
        released = true;
        stopListening();
        if (--cache.users === 0) caches.delete(view);
        if (caches.size > 0) return;
        reflector.close();
        reflectors.delete(key);
      },
    };
  }

  return {
    watch,
    retryNow() {
      for (const reflector of reflectors.values()) reflector.retryNow();
    },
    close() {
      closed = true;
      for (const reflector of reflectors.values()) reflector.close();
      reflectors.clear();
    },
  };
}

function targetKey({ resource, namespace, labelSelector, fieldSelector }: WatchTarget): string {
  const scope = resource.namespaced ? namespace : undefined;
  const parts = [resource.apiVersion, resource.name, scope, labelSelector, fieldSelector];
  return JSON.stringify(parts.map((part) => part ?? ''));
}
