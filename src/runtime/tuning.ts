/** Settings of the whole process. Only the commands that own their process may apply them. */

import { AsyncResource } from 'node:async_hooks';
import { getHeapStatistics, setFlagsFromString } from 'node:v8';

/** Between two full collections the heap may grow by the larger of these. */
const GROWTH_BYTES = 40 * 2 ** 20;
const GROWTH_PERCENT = 10;
const ADJUST_EVERY_MS = 5000;

export function tuneProcess(): void {
  // What waits long at the first read is brief ever after, but V8 would go on making it old.
  setFlagsFromString('--no-allocation-site-pretenuring');
  keepHeapSmall();
  setInterval(keepHeapSmall, ADJUST_EVERY_MS).unref();
  bindCheaply();
}

/**
 * On a machine with memory to spare, V8 lets the heap grow to four times what is in use before it
 * collects. Reading a fleet makes garbage that fast, and the system never gets the memory back.
 */
function keepHeapSmall(): void {
  const percent = Math.round((100 * GROWTH_BYTES) / getHeapStatistics().used_heap_size);
  setFlagsFromString(`--heap-growing-percent=${Math.max(GROWTH_PERCENT, percent)}`);
}

/**
 * node:http2 binds a function for each request. Node gives that a deprecated `asyncResource`
 * property, whose making keeps the whole request alive until a full collection: a quarter of what
 * a probe costs. This binds in the same way, without the property.
 */
function bindCheaply(): void {
  if (!('asyncResource' in AsyncResource.bind(() => {}))) return;
  function bind(this: AsyncResource, work: (...args: unknown[]) => unknown, thisArg?: unknown) {
    const run = (self: unknown, args: unknown[]) => this.runInAsyncScope(work, self, ...args);
    return function (this: unknown, ...args: unknown[]) {
      return run(thisArg === undefined ? this : thisArg, args);
    };
  }
  Object.assign(AsyncResource.prototype, { bind });
}
