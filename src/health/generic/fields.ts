/** Reads the plain fields of a status: phases, flags, errors and counts. */

import { asNumber, asObject, isObject } from '../../model/json.ts';
import type { JsonObject } from '../../model/json.ts';
import { compareText } from '../../model/text.ts';
import { fromField } from '../checks.ts';
import { finding } from '../finding.ts';
import type { Finding } from '../finding.ts';
import { readOperatorReplicas } from '../replicas.ts';
import { counter, textOf } from '../resource.ts';
import type { Resource } from '../resource.ts';
import { senseOf, wordsOf } from './vocabulary.ts';

const MAIN_STATE = /^(phase|state|status|health)$/i;
const OTHER_STATE = /\b(phase|state|status|health|result)$/;
const NOT_THE_PRESENT =
  /^(last|previous|prev|old|desired|target|requested|expected)\b|\b(history|events)$/;
const ERROR_FIELD = /^(errors?|(error|failure) (message|msg|reason))$/;
const READY_FLAG = /^(is )?(ready|healthy|available|ready to use|succeeded|success)$/;

export function entriesOf(object: JsonObject): [string, unknown][] {
  return Object.entries(object)
    .filter(([key]) => !NOT_THE_PRESENT.test(wordsOf(key)))
    .toSorted(([a], [b]) => compareText(a, b));
}

/** `phase: Running`, `syncStatus: Failed`, and one level down, `health: {status: Degraded}`. */
export function readStates(status: JsonObject): Finding[] {
  const states = entriesOf(status)
    .filter(([key]) => OTHER_STATE.test(wordsOf(key)))
    .flatMap(([key, value]) =>
      isObject(value)
        ? entriesOf(value)
            .filter(([inner]) => MAIN_STATE.test(inner))
            .map(([inner, word]) => ({
              name: `${key}.${inner}`,
              word: textOf(word),
              holder: value,
            }))
        : [{ name: key, word: textOf(value), holder: status }],
    )
    .map((state) => ({ ...state, sense: senseOf(state.word) }));
  const underWay = states.some(({ sense }) => sense === 'PROGRESSING');
  return states.flatMap(({ name, word, holder, sense }) => {
    if (sense === undefined) {
      const unread = word !== '' && MAIN_STATE.test(name);
      return unread ? [fromField('UNKNOWN', name, word, holder)] : [];
    }
    const negated = underWay ? 'PROGRESSING' : 'UNHEALTHY';
    return [fromField(sense === 'NEGATED' ? negated : sense, name, word, holder)];
  });
}

/** Controllers put an outcome in a label so that it can be selected on. Only bad ones count. */
export function readLabels({ labels }: JsonObject): Finding[] {
  return entriesOf(asObject(labels))
    .filter(
      ([key, value]) => OTHER_STATE.test(wordsOf(key)) && /^(failed|error)$/i.test(textOf(value)),
    )
    .map(([key, value]) => fromField('UNHEALTHY', `label ${key}`, textOf(value), {}));
}

/** A list of what has failed, such as `failedTasks`. A number could be a total over its life. */
export function readFailedParts(status: JsonObject): Finding[] {
  return entriesOf(status)
    .filter(([key]) => /^(failed|failing|unhealthy) /.test(wordsOf(key)))
    .filter(([, value]) => Object.keys(Array.isArray(value) ? value : asObject(value)).length > 0)
    .map(([key]) => finding('DEGRADED', 'PartsFailed', `Its ${key} is not empty`));
}

/** `readyMembers` beside `members`, `desiredMembers` or `totalMembers`. */
export function readPairs(status: JsonObject): Finding[] {
  return entriesOf(status).flatMap(([key, value]) => {
    const noun = /^(?:ready|available|healthy)(?!Replicas)([A-Z]\w*)?$/.exec(key);
    const have = asNumber(value);
    if (noun === null || have === undefined) return [];
    const name = noun[1] ?? '';
    const names = ['desired', 'expected', 'total'].map((prefix) => prefix + name);
    const wanted = firstNumber(...[...names, name.toLowerCase()].map((one) => status[one]));
    if (wanted === undefined || wanted === 0) return [];
    const message = `Its ${key} is ${have} of ${wanted}`;
    return have < wanted
      ? [finding('PROGRESSING', 'ReplicasStarting', message)]
      : [finding('HEALTHY', 'ReplicasAvailable', message)];
  });
}

export function readErrors(status: JsonObject): Finding[] {
  return entriesOf(status)
    .filter(([key]) => ERROR_FIELD.test(wordsOf(key)))
    .flatMap(([, value]) => {
      const error: unknown = Array.isArray(value) ? value[0] : value;
      const message = textOf(error) || textOf(asObject(error).message);
      return message === '' ? [] : [finding('UNHEALTHY', 'ErrorReported', message)];
    });
}

/** `ready: false` does not say whether it ever will be. `healthy: false` does. */
export function readFlags(status: JsonObject): Finding[] {
  return entriesOf(status).flatMap(([key, value]) => {
    if (typeof value !== 'boolean' || !READY_FLAG.test(wordsOf(key))) return [];
    const message = `Its ${key} flag is ${value}`;
    if (value) return [finding('HEALTHY', 'Ready', message)];
    return [finding(/healthy/i.test(key) ? 'UNHEALTHY' : 'PROGRESSING', 'NotReady', message)];
  });
}

export function readCounts(resource: Resource): Finding[] {
  const { spec, status } = resource;
  const desired = firstNumber(
    status.desiredReplicas,
    status.desiredNumberScheduled,
    spec.replicas,
    status.replicas,
  );
  const ready = firstNumber(
    status.availableReplicas,
    status.readyReplicas,
    status.numberAvailable,
    status.numberReady,
  );
  // Without any of these, `replicas` is there for the scale subresource, and says nothing of health.
  const counted = firstNumber(ready, status.unavailableReplicas, status.updatedReplicas);
  if (desired === undefined || counted === undefined) return [];
  const available = counter(ready);
  const updated = firstNumber(status.updatedReplicas, status.updatedNumberScheduled) ?? desired;
  return [readOperatorReplicas(resource, { desired, available, updated })];
}

function firstNumber(...values: unknown[]): number | undefined {
  return values.map(asNumber).find((value) => value !== undefined);
}
