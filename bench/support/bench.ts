import {
  LARGE_CLUSTERS,
  startRealFleet,
  startSimulatedFleet,
  type Defer,
  type RealFleet,
  type SimulatedFleet,
} from './fleets.ts';
import type { Launcher } from './launcher.ts';
import type { Result } from './report.ts';

export type Row = (bench: Bench) => Promise<Result[]>;

/** Keeps one fleet running at a time. Rows that follow each other on the same one share it. */
export class Bench {
  readonly launcher: Launcher;
  #current: { name: string; fleet: unknown } | undefined;
  #steps: (() => unknown)[] = [];

  constructor(launcher: Launcher) {
    this.launcher = launcher;
  }

  realFleet(): Promise<RealFleet> {
    return this.fleet('real', (defer) => startRealFleet(this.launcher, defer));
  }

  simulatedFleet(clusters = LARGE_CLUSTERS): Promise<SimulatedFleet> {
    return this.fleet(`simulated ${clusters}`, (defer) =>
      startSimulatedFleet(this.launcher, defer, clusters),
    );
  }

  async fleet<T>(name: string, start: (defer: Defer) => Promise<T>): Promise<T> {
    if (this.#current?.name !== name) {
      await this.close();
      this.#current = { name, fleet: await start((step) => this.#steps.unshift(step)) };
    }
    return this.#current.fleet as T;
  }

  async close(): Promise<void> {
    this.#current = undefined;
    for (const step of this.#steps.splice(0)) await step();
  }
}
