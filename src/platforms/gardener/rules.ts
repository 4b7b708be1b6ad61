/** Gardener's health and progressing rules for one object, in its own words. Pure. */

import { conditionOf, counter, parseResource, textOf } from '../../health/resource.ts';
import type { Condition, Resource } from '../../health/resource.ts';
import { asNumber, asObject, asObjects, type JsonObject } from '../../model/json.ts';
import { selectorOfObject, type Selector } from '../../model/selector.ts';

const SKIP_ANNOTATION = 'resources.gardener.cloud/skip-health-check';

export interface Findings {
  /** It is annotated to pass both checks. */
  skipped?: boolean;
  unhealthy?: string;
  progressing?: string;
  /** A Deployment is rolled out only when it has exactly this many living pods. */
  pods?: { selector: Selector; wanted: number };
}

/** Says what is wrong, or nothing. */
type Rule = (resource: Resource) => string | undefined;

function first(...rules: Rule[]): Rule {
  return (resource) =>
    rules.reduce<string | undefined>((detail, rule) => detail ?? rule(resource), undefined);
}

function outdated(observed: number, { generation = 0 }: Resource): string | undefined {
  if (observed >= generation) return undefined;
  return `observed generation outdated (${observed}/${generation})`;
}

const observed: Rule = (resource) =>
  outdated(counter(resource.status.observedGeneration), resource);

function wrongStatus(condition: Condition | undefined, expected: string): string | undefined {
  if (!condition || condition.status === expected) return undefined;
  const { type, status, reason, message } = condition;
  return `condition "${type}" has invalid status ${status} (expected ${expected}) due to ${reason}: ${message}`;
}

function ifPresent(type: string, expected: 'True' | 'False'): Rule {
  return (resource) => wrongStatus(conditionOf(resource, type), expected);
}

function present(type: string): Rule {
  return (resource) => (conditionOf(resource, type) ? undefined : `condition "${type}" is missing`);
}

function need(type: string): Rule {
  return first(present(type), ifPresent(type, 'True'));
}

/** The Prometheus operator keeps a generation on each condition. */
function needObserved(type: string): Rule {
  return first(
    present(type),
    (resource) => outdated(conditionOf(resource, type)?.observedGeneration ?? 0, resource),
    ifPresent(type, 'True'),
  );
}

function replicasOf({ spec }: Resource): number {
  return asNumber(spec.replicas) ?? 1;
}

function enough(adjective: 'ready' | 'available'): Rule {
  return (resource) => {
    const [count, wanted] = [
      counter(resource.status[`${adjective}Replicas`]),
      replicasOf(resource),
    ];
    return count < wanted ? `not enough ${adjective} replicas (${count}/${wanted})` : undefined;
  };
}

function notUpdated(count: unknown, wanted: number): string | undefined {
  if (counter(count) >= wanted) return undefined;
  return `${counter(count)} of ${wanted} replica(s) have been updated`;
}

function stateReady(noun: string): Rule {
  return ({ status }) =>
    status.state === 'Ready'
      ? undefined
      : `${noun} state is "${textOf(status.state)}" ("Ready" expected)`;
}

function maxUnavailableOf({ spec }: Resource, desired: number): number {
  const strategy = asObject(spec.updateStrategy);
  if (strategy.type !== 'RollingUpdate') return 0;
  const { maxUnavailable } = asObject(strategy.rollingUpdate);
  const percent = /^(\d+)%$/.exec(textOf(maxUnavailable))?.[1];
  return percent ? Math.floor((Number(percent) * desired) / 100) : counter(maxUnavailable);
}

const daemonPods: Rule = (resource) => {
  const { status } = resource;
  const desired = counter(status.desiredNumberScheduled);
  const current = counter(status.currentNumberScheduled);
  const misscheduled = counter(status.numberMisscheduled);
  const unavailable = counter(status.numberUnavailable);
  if (current < desired) return `not enough scheduled pods (${current}/${desired})`;
  if (misscheduled > 0) return `misscheduled pods found (${misscheduled})`;
  const rolling = counter(status.updatedNumberScheduled) < desired;
  const allowed = rolling ? maxUnavailableOf(resource, desired) : 0;
  if (unavailable <= allowed) return undefined;
  const budget = rolling ? `, only max. ${allowed} unavailable pods allowed` : '';
  return `too many unavailable pods found (${unavailable}/${current}${budget})`;
};

const minimumAvailability: Rule = ({ kind, spec, status }) =>
  counter(status.readyReplicas) < counter(spec.replicas)
    ? `${kind} does not have minimum availability`
    : undefined;

const podPhase: Rule = ({ status: { phase } }) =>
  phase === 'Running' || phase === 'Succeeded'
    ? undefined
    : `pod is in invalid phase "${textOf(phase)}" (expected one of ["Running" "Succeeded"])`;

const ingress: Rule = ({ spec, status }) =>
  spec.type === 'LoadBalancer' && asObjects(asObject(status.loadBalancer).ingress).length === 0
    ? 'service is missing ingress status'
    : undefined;

const newReplicaSet: Rule = (resource) => {
  const condition = conditionOf(resource, 'Progressing');
  const done = condition?.status === 'True' && condition.reason === 'NewReplicaSetAvailable';
  return done ? undefined : condition?.message;
};

/** Under OnDelete, and below a partition, nothing is going to update the pods. */
const statefulUpdate: Rule = (resource) => {
  const strategy = asObject(resource.spec.updateStrategy);
  if (strategy.type === 'OnDelete') return undefined;
  const partition = counter(asObject(strategy.rollingUpdate).partition);
  return notUpdated(resource.status.updatedReplicas, replicasOf(resource) - partition);
};

const daemonUpdate: Rule = ({ spec, status }) =>
  asObject(spec.updateStrategy).type === 'OnDelete'
    ? undefined
    : notUpdated(status.updatedNumberScheduled, counter(status.desiredNumberScheduled));

interface KindRules {
  health: Rule;
  progress?: Rule;
}

const definition: KindRules = {
  health: first(need('NamesAccepted'), need('Established'), ifPresent('Terminating', 'False')),
};

const monitoring: KindRules = {
  health: first(needObserved('Available'), enough('available')),
  progress: first(needObserved('Reconciled'), (resource) =>
    notUpdated(resource.status.updatedReplicas, replicasOf(resource)),
  ),
};

const RULES: Readonly<Record<string, KindRules>> = {
  'apps/v1 Deployment': {
    health: first(
      observed,
      need('Available'),
      ifPresent('Progressing', 'True'),
      ifPresent('ReplicaFailure', 'False'),
    ),
    progress: first(observed, present('Progressing'), newReplicaSet),
  },
  'apps/v1 StatefulSet': {
    health: first(observed, enough('ready')),
    progress: first(observed, statefulUpdate),
  },
  'apps/v1 DaemonSet': {
    health: first(observed, daemonPods),
    progress: first(observed, daemonUpdate),
  },
  'apps/v1 ReplicaSet': { health: first(observed, minimumAvailability) },
  'v1 ReplicationController': { health: first(observed, minimumAvailability) },
  'batch/v1 Job': { health: ifPresent('Failed', 'False') },
  'v1 Pod': { health: podPhase },
  'v1 Service': { health: ingress },
  'apiextensions.k8s.io/v1 CustomResourceDefinition': definition,
  'apiextensions.k8s.io/v1beta1 CustomResourceDefinition': definition,
  'monitoring.coreos.com/v1 Prometheus': monitoring,
  'monitoring.coreos.com/v1 Alertmanager': monitoring,
  'autoscaling.k8s.io/v1 VerticalPodAutoscaler': {
    health: ifPresent('ConfigUnsupported', 'False'),
  },
  'cert.gardener.cloud/v1alpha1 Certificate': {
    health: first(ifPresent('Ready', 'True'), stateReady('certificate')),
    progress: observed,
  },
  'cert.gardener.cloud/v1alpha1 Issuer': { health: stateReady('issuer'), progress: observed },
};

const NOTHING: Findings = {};

export function findingsOf(object: JsonObject): Findings {
  const resource = parseResource(object);
  if (asObject(resource.metadata.annotations)[SKIP_ANNOTATION] === 'true') return { skipped: true };
  const key = `${resource.apiVersion} ${resource.kind}`;
  const rules = RULES[key];
  if (!rules) return NOTHING;
  const selector = key === 'apps/v1 Deployment' && selectorOfObject(resource.spec.selector);
  return {
    unhealthy: rules.health(resource),
    progressing: rules.progress?.(resource),
    pods: selector ? { selector, wanted: replicasOf(resource) } : undefined,
  };
}

/** What a Deployment's number of living pods says of its rollout. */
export function podProgress(living: number, wanted: number): string | undefined {
  if (living > wanted) return 'there are still non-terminated old pods';
  return living < wanted ? `only ${living} of ${wanted} pod(s) exist` : undefined;
}
