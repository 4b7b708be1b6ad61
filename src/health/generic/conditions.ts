/** Reads conditions of any API by the conventions that most of them follow. */

import { isFailing } from '../../model/verdict.ts';
import type { HealthStatus } from '../../model/verdict.ts';
import { readCondition } from '../checks.ts';
import type { Finding } from '../finding.ts';
import type { Condition, Resource } from '../resource.ts';
import { senseOf, wordsOf } from './vocabulary.ts';

/** Conditions that speak for the whole object. */
const SUMMARY = /^(ready|available|healthy|succeeded|successful|success)$/i;
/** Conditions that speak for a part, as `DatabaseReady` does. */
const PART = /\b(ready|healthy|synced|reconciled)$/;
/** Steps that are passed early, and stay True whatever comes after. */
const MILESTONE = /\b(initiali[sz]ed|started|scheduled)$/;
/** News that is no fault, whichever way it points. */
const ADVICE = /\b(warnings?|deprecat\w+|upgradeable|upgradable|(update|upgrade)s? available)\b/;

export function isSummary({ type }: Condition): boolean {
  return SUMMARY.test(type);
}

/** `underWay`: something else in the status says that the object is still being worked on. */
export function readConditions(resource: Resource, underWay: boolean): Finding[] {
  const conditions = resource.conditions
    .filter(({ type }) => !ADVICE.test(wordsOf(type)))
    .toSorted((a, b) => Number(isSummary(b)) - Number(isSummary(a)));
  const summaries = conditions.filter(isSummary);
  const context = {
    summarized: summaries.length > 0,
    works: summaries.some(({ status }) => status === 'True'),
    underWay: underWay || conditions.some(isActivity),
  };
  return conditions.flatMap((one) => readCondition(resource, one, meaningOf(one, context)));
}

interface Context {
  summarized: boolean;
  works: boolean;
  underWay: boolean;
}

/** A Deployment's `Progressing` stays True after the rollout, and many APIs have copied that. */
function isActivity({ type, status, reason }: Condition): boolean {
  if (status !== 'True' || MILESTONE.test(wordsOf(type))) return false;
  return senseOf(type) === 'PROGRESSING' && senseOf(reason) !== 'HEALTHY';
}

function meaningOf(condition: Condition, context: Context): HealthStatus | undefined {
  const { type, status, reason } = condition;
  const sense = senseOf(type);
  // With no status, the type is the state.
  const holds = status === 'True' || status === '';
  switch (sense) {
    case 'UNHEALTHY':
    case 'DEGRADED':
      if (!holds) return undefined;
      return context.works ? 'DEGRADED' : sense;
    case 'NEGATED':
      return holds ? shortOfGoal(condition, context, true) : undefined;
    case 'SUSPENDED':
      return holds ? sense : undefined;
    case 'PROGRESSING':
      if (senseOf(reason) === 'UNHEALTHY') return 'UNHEALTHY';
      return isActivity(condition) || status === '' ? sense : undefined;
    default:
      return goal(condition, context, sense === 'HEALTHY');
  }
}

/** A condition that is good when True. `known` is false when its name does not say so. */
function goal(condition: Condition, context: Context, known: boolean): HealthStatus | undefined {
  const { status, reason } = condition;
  const summary = isSummary(condition);
  if (status === 'True' || status === '') {
    if (senseOf(reason) === 'UNHEALTHY' && !context.summarized) return 'UNHEALTHY';
    const good = known && !MILESTONE.test(wordsOf(condition.type));
    return good && (summary || !context.summarized) ? 'HEALTHY' : undefined;
  }
  if (status !== 'False' && status !== 'Unknown') {
    const sense = senseOf(status);
    return sense === 'NEGATED' ? 'UNHEALTHY' : (sense ?? 'UNKNOWN');
  }
  const meaning = shortOfGoal(condition, context, summary || (known && !context.summarized));
  if (summary || !context.works) return meaning;
  // The whole works, so a part can at worst degrade it. A part that is switched off does not.
  const part = status === 'False' && PART.test(wordsOf(condition.type));
  const partial = part ? shortOfGoal(condition, context, true) : meaning;
  if (partial === undefined || partial === 'SUSPENDED') return undefined;
  return isFailing(partial) ? 'DEGRADED' : partial;
}

/** Whether a goal that is not met has failed or is still to come. `vital`: it cannot be ignored. */
function shortOfGoal(
  { type, status, reason, message, severity }: Condition,
  { underWay }: Context,
  vital: boolean,
): HealthStatus | undefined {
  if (severity === 'Error') return 'UNHEALTHY';
  if (severity === 'Info') return vital ? 'PROGRESSING' : undefined;
  const said = (status === 'Unknown' ? [reason] : [reason, message])
    .map(senseOf)
    .find((sense) => sense !== undefined && sense !== 'HEALTHY' && sense !== 'NEGATED');
  if (said === 'UNHEALTHY' || said === 'DEGRADED') return said;
  if (!vital) return undefined;
  if (said !== undefined) return said;
  // Everything starts out not ready. That is a failure once there is more to say, or it lasts.
  const bare = [reason, message].every((text) => text === '' || senseOf(text) === 'NEGATED');
  const early = underWay || (bare && type === 'Ready');
  return status === 'Unknown' || early ? 'PROGRESSING' : 'UNHEALTHY';
}
