/** Builders for the objects that the rules are tested on. */

import { createJudge } from '../../src/health/judge.ts';

export const judge = createJudge([]);
export const START = '2030-01-01T00:00:00Z';

export function minutes(count: number): number {
  return Date.parse(START) + count * 60_000;
}

export function at(count: number): string {
  return new Date(minutes(count)).toISOString();
}

/** `Ready=False/Reason: message`, of which the last two parts are optional. */
export function condition(text: string, more = {}) {
  const [, type, status, reason, message] = /^(.+?)=(\w*)(?:\/(\w+))?(?:: (.*))?$/.exec(text) ?? [];
  return { type, status, reason, message, ...more };
}

export function conditions(...texts: string[]) {
  return { conditions: texts.map((text) => condition(text)) };
}

/** `type` is `apiVersion/Kind`. */
export function object(type: string, status?, spec = {}, metadata = {}) {
  const cut = type.lastIndexOf('/');
  return {
    apiVersion: type.slice(0, cut),
    kind: type.slice(cut + 1),
    metadata: {
      name: 'cart',
      namespace: 'shop',
      generation: 1,
      creationTimestamp: START,
      ...metadata,
    },
    spec,
    status,
  };
}

export function workload(kind: string, spec, status, generation = 1) {
  return object(`apps/v1/${kind}`, { observedGeneration: generation, ...status }, spec, {
    generation,
  });
}

export function pod(name: string, container, { status = {}, spec = {}, metadata = {} } = {}) {
  return object(
    'v1/Pod',
    {
      phase: 'Running',
      ...conditions(container.ready ? 'Ready=True' : 'Ready=False'),
      containerStatuses: [{ name: 'app', ready: false, ...container }],
      ...status,
    },
    { restartPolicy: 'Always', containers: [{ name: 'app', image: 'cart:2' }], ...spec },
    { name, uid: `uid-${name}`, ...metadata },
  );
}

/** Judges the states of one object in turn, as a watching gateway does. */
export function watcher() {
  let memory;
  return (state, minute = 0) => {
    const judgement = judge(state, { nowMs: minutes(minute), hasStatus: true, memory });
    memory = judgement.memory;
    return judgement;
  };
}

export function summary({ status, reason }): string {
  return `${status} ${reason}`;
}
