import { asObjects, isObject } from '../../model/json.ts';
import { first, pausedBy } from '../checks.ts';
import { finding } from '../finding.ts';
import type { Finding, KindRule } from '../finding.ts';
import { awaiting } from '../lifecycle.ts';
import { parseConditions } from '../resource.ts';
import type { Resource } from '../resource.ts';
import { readConditions } from './conditions.ts';
import { readCounts, readErrors, readFlags, readStates } from './fields.ts';

/** For kinds that have no rule. Every signal in the status is read, and the worst one wins. */
export const genericRule: KindRule = {
  suspended: first(pausedBy('suspend', 'suspended', 'pause', 'paused'), pauseAnnotation),
  read: first(readStatus, readParts, notYetReported),
};

function pauseAnnotation({ metadata: { annotations } }: Resource): Finding[] {
  return Object.entries(isObject(annotations) ? annotations : {})
    .filter(([name, value]) => /\/(paused?|suspend(ed)?)$/.test(name) && value === 'true')
    .map(([name]) => finding('SUSPENDED', 'Suspended', `It is annotated ${name}`));
}

function readStatus(resource: Resource): Finding[] {
  const { status } = resource;
  const states = readStates(status);
  const underWay = states.some((state) => state.status === 'PROGRESSING');
  return [
    ...readConditions(resource, underWay),
    ...states,
    ...readErrors(status),
    ...readFlags(status),
    ...readCounts(resource),
  ];
}

/** Some APIs report for each parent, node or component, and never for the whole. */
function readParts(resource: Resource): Finding[] {
  return Object.values(resource.status)
    .flatMap((value) => (isObject(value) ? [value] : asObjects(value)))
    .flatMap((part) =>
      readConditions({ ...resource, conditions: parseConditions(part.conditions) }, false),
    );
}

/** A controller has taken the object on, and has said nothing yet. */
function notYetReported(resource: Resource): Finding[] {
  const silent = Object.entries(resource.status).every(
    ([key, value]) => key === 'observedGeneration' || isBlank(value),
  );
  return silent ? [awaiting(resource)] : [];
}

function isBlank(value: unknown): boolean {
  return typeof value === 'object' && value !== null ? Object.keys(value).length === 0 : !value;
}
