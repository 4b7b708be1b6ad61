import { LRUCache } from 'lru-cache';

const MAX_BYTES = 32 * 1024 * 1024;
const MAX_ENTRIES = 2000;
const MAX_SEEN_BYTES = 2 * 1024 * 1024;

export interface CachedResponse {
  contentType: string;
  body: Buffer;
}

/** Responses that hold for one stamp of the fleet. A key must include the caller's grants. */
export interface ResponseCache {
  get(key: string, stamp: number): CachedResponse | undefined;
  /** Keeps it only if the key has been offered before, under whatever stamp. */
  offer(key: string, stamp: number, response: CachedResponse): void;
}

export function createResponseCache(maxBytes = MAX_BYTES): ResponseCache {
  const responses = new LRUCache<string, CachedResponse>({
    max: MAX_ENTRIES,
    maxSize: maxBytes,
    sizeCalculation: ({ body }, key) => body.length + key.length * 2,
  });
  // Answers that nobody asks for again would push out the others, and cost full collections to free.
  const seen = new LRUCache<string, true>({
    max: MAX_ENTRIES,
    maxSize: MAX_SEEN_BYTES,
    sizeCalculation: (_seen, key) => key.length * 2,
  });
  let currentStamp: number | undefined;
  return {
    get: (key, stamp) => (stamp === currentStamp ? responses.get(key) : undefined),
    offer(key, stamp, response) {
      if (!seen.get(key)) return void seen.set(key, true);
      if (stamp !== currentStamp) responses.clear();
      currentStamp = stamp;
      responses.set(key, response);
    },
  };
}
