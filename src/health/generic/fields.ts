/** Reads the plain fields of a status: phases, flags, errors and counts. */

import { asNumber, asObject, isObject } from '../../model/json.ts';
import type { JsonObject } from '../../model/json.ts';
import { compareText } from '../../model/text.ts';
import { fromField } from '../checks.ts';
import { finding } from '../finding.ts';
import type { Finding } from '../finding.ts';
import { tally } from '../replicas.ts';
import { counter, textOf } from '../resource.ts';
import type { Resource } from '../resource.ts';
import { senseOf, wordsOf } from './vocabulary.ts';

const MAIN_STATE = /^(phase|state|status|health)$/i;
const OTHER_STATE = /\b(phase|state|status|health|result)$/;
const NOT_THE_PRESENT = /^(last|previous|prev|old|desired|target|requested|expected)\b/;
const ERROR_FIELD = /^(errors?|(error|failure) (message|msg|reason))$/;
const READY_FLAG = /^(is )?(ready|healthy|available|ready to use|succeeded|success)$/;

function entriesOf(object: JsonObject): [string, unknown][] {
  return Object.entries(object)
    .filter(([key]) => !NOT_THE_PRESENT.test(wordsOf(key)))
    .sort(([a], [b]) => compareText(a, b));
}

/** `phase: Running`, `syncStatus: Failed`, and one level down, `health: {status: Degraded}`. */
export function readStates(status: JsonObject): Finding[] {
  return entriesOf(status).flatMap(([key, value]) => {
    if (!OTHER_STATE.test(wordsOf(key))) return [];
    if (!isObject(value)) return readState(key, value, status);
    return entriesOf(value)
      .filter(([inner]) => MAIN_STATE.test(inner))
      .flatMap(([inner, word]) => readState(`${key}.${inner}`, word, value));
  });
}

function readState(name: string, value: unknown, holder: JsonObject): Finding[] {
  const word = textOf(value);
  if (word === '') return [];
  const sense = senseOf(word);
  if (sense === undefined) {
    return /^unknown$/i.test(word) ? [fromField('UNKNOWN', name, word, holder)] : [];
  }
  return [fromField(sense === 'NEGATED' ? 'UNHEALTHY' : sense, name, word, holder)];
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

export function readCounts({ spec, status }: Resource): Finding[] {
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
  const message = tally({ available, desired });
  if (desired === 0) return [finding('SUSPENDED', 'ScaledToZero', 'It is scaled to zero')];
  if (updated < desired) return [finding('PROGRESSING', 'RollingOut', message)];
  return available < desired
    ? [finding('PROGRESSING', 'ReplicasStarting', message)]
    : [finding('HEALTHY', 'ReplicasAvailable', message)];
}

function firstNumber(...values: unknown[]): number | undefined {
  return values.map(asNumber).find((value) => value !== undefined);
}
