import { LRUCache } from 'lru-cache';

const MAX_BYTES = 32 * 1024 * 1024;
const MAX_ENTRIES = 2000;

export interface CachedResponse {
  contentType: string;
  body: Buffer;
}

/** Responses that hold for one stamp of the fleet. A key must include the caller's grants. */
export interface ResponseCache {
  get(key: string, stamp: number): CachedResponse | undefined;
  set(key: string, stamp: number, response: CachedResponse): void;
}

export function createResponseCache(maxBytes = MAX_BYTES): ResponseCache {
  const responses = new LRUCache<string, CachedResponse>({
    max: MAX_ENTRIES,
    maxSize: maxBytes,
    sizeCalculation: ({ body }, key) => body.length + key.length * 2,
  });
  let currentStamp: number | undefined;
  return {
    get: (key, stamp) => (stamp === currentStamp ? responses.get(key) : undefined),
    set(key, stamp, response) {
      if (stamp !== currentStamp) responses.clear();
      currentStamp = stamp;
      responses.set(key, response);
    },
  };
}
