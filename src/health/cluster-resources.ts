import { asObject, asObjects, type JsonObject } from '../model/json.ts';
import { parseQuantity } from '../model/quantity.ts';

/** Billionths of each resource, by its name. */
export type Amounts = Map<string, bigint>;

const ONE = 1_000_000_000n;

export function amountsOf(resourceList: unknown): Amounts {
  const amounts: Amounts = new Map();
  for (const [name, value] of Object.entries(asObject(resourceList))) {
    const amount = parseQuantity(value);
    if (amount !== undefined) amounts.set(name, amount);
  }
  return amounts;
}

/** Adds `times` of `more` to `total`, and returns it. */
export function addAmounts(total: Amounts, more: Amounts, times = 1): Amounts {
  for (const [name, amount] of more) {
    total.set(name, (total.get(name) ?? 0n) + amount * BigInt(times));
  }
  return total;
}

function raiseTo(total: Amounts, floor: Amounts): void {
  for (const [name, amount] of floor) if (amount > (total.get(name) ?? 0n)) total.set(name, amount);
}

function requestsOf(holder: JsonObject): Amounts {
  return amountsOf(asObject(holder.resources).requests);
}

/** What the scheduler sets aside for a pod with this spec, its place among a node's `pods` too. */
export function podRequests(spec: JsonObject): Amounts {
  const sidecars: Amounts = new Map();
  const initPeak: Amounts = new Map();
  for (const container of asObjects(spec.initContainers)) {
    if (container.restartPolicy === 'Always') addAmounts(sidecars, requestsOf(container));
    else raiseTo(initPeak, addAmounts(requestsOf(container), sidecars));
  }
  const total = new Map(sidecars);
  for (const container of asObjects(spec.containers)) addAmounts(total, requestsOf(container));
  raiseTo(total, initPeak);
  for (const [name, amount] of requestsOf(spec)) {
    if (name === 'cpu' || name === 'memory' || name.startsWith('hugepages-'))
      total.set(name, amount);
  }
  return addAmounts(total, amountsOf(spec.overhead)).set('pods', ONE);
}

/** `used` pods count as `allocated` too. Undefined for one that has finished on its node. */
export function podStage(pod: JsonObject): 'allocating' | 'allocated' | 'used' | undefined {
  const { phase, conditions } = asObject(pod.status);
  if (!asObject(pod.spec).nodeName) return 'allocating';
  if (phase === 'Succeeded' || phase === 'Failed') return undefined;
  const ready = asObjects(conditions).some(
    ({ type, status }) => type === 'Ready' && status === 'True',
  );
  return phase === 'Running' && ready ? 'used' : 'allocated';
}
