import { setImmediate as nextTurn } from 'node:timers/promises';
import { expect, it } from 'vitest';
import { createTurns } from '../../src/runtime/turns.ts';

it('spreads a burst over turns of the event loop, and starts afresh once it is over', async () => {
  const book = createTurns(500);
  let sent = 0;
  for (let i = 0; i < 1200; i++) void Promise.resolve(book()).then(() => sent++);
  await Promise.resolve();

  const progress = [sent];
  for (let i = 0; i < 3; i++) progress.push(await nextTurn().then(() => sent));

  expect(progress).toEqual([500, 1000, 1200, 1200]);
  expect(Array.from({ length: 501 }, book).findIndex(Boolean)).toBe(500);
});
