import { setFlagsFromString } from 'node:v8';

/**
 * On a machine with memory to spare, V8 lets the heap grow to four times what is in use before it
 * collects. Reading a fleet makes garbage that fast, and the system never gets the memory back.
 */
export function keepHeapSmall(): void {
  setFlagsFromString('--heap-growing-percent=20');
}
