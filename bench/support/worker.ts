/** Runs a module of bench/workers in a process of its own, and calls its exports. */

import { fileURLToPath } from 'node:url';
import type { Json } from '../../test/support/admin.ts';
import { ROOT } from '../../test/support/paths.ts';
import { startChild } from '../../test/support/processes.ts';

const HOST = fileURLToPath(new URL('worker-host.ts', import.meta.url));

export interface Worker {
  pid: number;
  call(name: string, ...args: unknown[]): Promise<Json>;
  stop(): Promise<unknown>;
}

export function startWorker(module: string): Worker {
  const child = startChild(process.execPath, ['--import', 'tsx', HOST, module], {
    cwd: ROOT,
    stdio: ['pipe', 'pipe', 'pipe', 'ipc'],
    // Several libraries are slower without it, which would flatter the gateway.
    env: { PATH: process.env.PATH, NODE_ENV: 'production' },
  });
  const waiting = new Map<number, (answer: Json) => void>();
  let lastId = 0;
  child.process.on('message', (answer: Json) => {
    waiting.get(answer.id)?.(answer);
    waiting.delete(answer.id);
  });
  void child.exited.then(() => {
    for (const settle of waiting.values()) settle({ error: `it exited\n${child.stderr()}` });
  });

  return {
    pid: child.pid,
    async call(name, ...args) {
      if (!child.running()) throw new Error(`The ${module} worker exited\n${child.stderr()}`);
      const id = ++lastId;
      child.process.send({ id, name, args });
      const { value, error } = await new Promise<Json>((resolve) => waiting.set(id, resolve));
      if (error) throw new Error(`${name} failed in the ${module} worker: ${error}`);
      return value;
    },
    stop: () => child.kill(),
  };
}

export async function withWorker<T>(module: string, use: (worker: Worker) => Promise<T>) {
  const worker = startWorker(module);
  try {
    return await use(worker);
  } finally {
    await worker.stop();
  }
}
