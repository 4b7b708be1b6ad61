/** Executes and serializes an event once for all subscribers who would get the same bytes. */

import { visit, type ExecutionResult } from 'graphql';
import type { FleetEvent } from '../fleet/fleet.ts';
import type { Caller } from '../model/grants.ts';
import type { Operation } from './admission.ts';
import { createContext, type Services } from './context.ts';
import { runOperation } from './run.ts';

/** Subscribers who keep up are within this many events of one another. */
const REMEMBERED_EVENTS = 32;

export interface Renderer {
  /** The JSON of the event's execution result. */
  render(event: FleetEvent): Buffer | Promise<Buffer>;
  release(): void;
}

interface Group {
  subscribers: number;
  rendered: Map<FleetEvent, { stamp: number; json: Buffer | Promise<Buffer> }>;
}

export function createRenderers(
  services: Services,
): (operation: Operation, caller: Caller) => Renderer {
  const groups = new Map<string, Group>();

  return (operation, caller) => {
    const key = groupKey(operation, caller, services.fleet.viewFor(caller).grantsKey);
    const group: Group = groups.get(key) ?? { subscribers: 0, rendered: new Map() };
    groups.set(key, group);
    group.subscribers += 1;
    const { rendered } = group;
    return {
      render(event) {
        // An event can show its subject as it is now, so its JSON lasts only as long as the stamp.
        const stamp = services.fleet.stamp();
        const known = rendered.get(event);
        if (known?.stamp === stamp) return known.json;
        const result = runOperation(operation, createContext(services, caller), event);
        const json = result instanceof Promise ? result.then(serialize) : serialize(result);
        rendered.set(event, { stamp, json });
        const [oldest] = rendered.keys();
        if (oldest && rendered.size > REMEMBERED_EVENTS) rendered.delete(oldest);
        return json;
      },
      release() {
        group.subscribers -= 1;
        if (group.subscribers === 0) groups.delete(key);
      },
    };
  };
}

function serialize(result: ExecutionResult): Buffer {
  return Buffer.from(JSON.stringify(result));
}

/** The cursor and the filter choose events but do not shape them, so they are left out. */
function groupKey({ plan, variables }: Operation, caller: Caller, grantsKey: string): string {
  const values: unknown[] = [];
  let checksOnDemand = false;
  visit(plan.document, {
    VariableDefinition: () => false,
    Field(field) {
      return field.name.value === 'healthTransitioned' ? { ...field, arguments: [] } : undefined;
    },
    Argument({ name }) {
      if (name.value === 'maxAgeSeconds') checksOnDemand = true;
    },
    Variable({ name }) {
      // An absent variable takes the argument's default, and a null one does not.
      values.push(Object.hasOwn(variables, name.value) && [variables[name.value]]);
    },
  });
  // Checks are limited and logged by caller.
  return JSON.stringify([grantsKey, checksOnDemand && caller.name, values, plan.key]);
}
