import { AsyncLocalStorage, AsyncResource } from 'node:async_hooks';
import { expect, it } from 'vitest';
import { tuneProcess } from '../../src/runtime/tuning.ts';

it('still binds a function to its context, receiver and arguments', () => {
  tuneProcess();
  const storage = new AsyncLocalStorage();
  function work(...args) {
    return [storage.getStore(), this, ...args];
  }

  const [free, fixed] = storage.run('inside', () => [
    new AsyncResource('test').bind(work),
    AsyncResource.bind(work, 'test', 'fixed'),
  ]);

  expect(free.call('caller', 1, 2)).toEqual(['inside', 'caller', 1, 2]);
  expect(fixed.call('caller', 3)).toEqual(['inside', 'fixed', 3]);
  expect(free).not.toHaveProperty('asyncResource');
});
