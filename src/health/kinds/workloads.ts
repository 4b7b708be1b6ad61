import { asNumber, asObject } from '../../model/json.ts';
import { finding, fromCondition, PAUSED_UNREADY } from '../finding.ts';
import type { Check, Finding, KindRule, KindRules } from '../finding.ts';
import { isYoung, PROGRESS_DEADLINE_MS, readReplicas, shortfall, tally } from '../replicas.ts';
import { conditionOf, counter, textOf } from '../resource.ts';
import type { Resource } from '../resource.ts';

export const workloadRules: KindRules = {
  'apps/Deployment': workload(deployment),
  'apps/StatefulSet': workload(statefulSet),
  'apps/DaemonSet': workload(daemonSet),
  'apps/ReplicaSet': workload(replicaSet),
  'core/ReplicationController': workload(replicaSet),
  'apps.openshift.io/DeploymentConfig': workload(deploymentConfig),
};

function workload(read: Check): KindRule {
  return { read, generation: 'required', failsAsItEnds: true };
}

const ROLLOUT_FINISHED = /^New(ReplicaSet|ReplicationController)Available$/;

function desiredOf({ spec }: Resource): number {
  return asNumber(spec.replicas) ?? 1;
}

function deployment(resource: Resource): Finding[] {
  const { spec, status } = resource;
  const counts = { desired: desiredOf(resource), available: counter(status.availableReplicas) };
  const [total, updated] = [counter(status.replicas), counter(status.updatedReplicas)];
  const progress = conditionOf(resource, 'Progressing');
  const availability = conditionOf(resource, 'Available');
  const unavailable = availability?.status === 'False' ? availability : undefined;
  const failures = replicaFailure(resource, counts.available);
  if (progress?.status === 'False' && counts.desired + total > 0) {
    return [{ ...fromCondition('UNHEALTHY', progress), progressing: true }, ...failures];
  }
  if (spec.paused === true) {
    // A pause stops the rollout. The pods are still meant to serve.
    const down = total > 0 && counts.available < counts.desired;
    const reason = total > counts.available ? PAUSED_UNREADY : 'Paused';
    const paused = finding('SUSPENDED', reason, `Its rollout is paused: ${tally(counts)}`);
    return [...failures, down ? shortfall(counts) : paused];
  }
  const finished = ROLLOUT_FINISHED.test(progress?.reason ?? '');
  const rolling = progress !== undefined && !finished;
  const oldPodsRemain = total > updated;
  const complete = Math.min(updated, counts.available) >= counts.desired;
  const replicas = readReplicas(resource, {
    updated,
    ...counts,
    updating: oldPodsRemain || (rolling && !complete),
    looksNew: !finished || (total > 0 && total === counts.available),
    deadlineMs: rolling ? undefined : progressDeadlineMs(resource),
  });
  const contradicted = unavailable && replicas.status === 'HEALTHY';
  return [...failures, contradicted ? fromCondition('UNHEALTHY', unavailable) : replicas];
}

/** OpenShift's deployer pod runs hooks and counts nothing, so only its condition tells the end. */
function deploymentConfig(resource: Resource): Finding[] {
  const progress = conditionOf(resource, 'Progressing');
  if (progress === undefined || progress.status === 'False' || resource.spec.paused === true) {
    return deployment(resource);
  }
  if (!ROLLOUT_FINISHED.test(progress.reason)) return [fromCondition('PROGRESSING', progress)];
  return deployment({
    ...resource,
    status: { updatedReplicas: resource.status.replicas, ...resource.status },
  });
}

function progressDeadlineMs({ spec }: Resource): number {
  const seconds = asNumber(spec.progressDeadlineSeconds);
  return seconds === undefined ? PROGRESS_DEADLINE_MS : seconds * 1000;
}

function replicaFailure(resource: Resource, available: number): Finding[] {
  const failure = conditionOf(resource, 'ReplicaFailure');
  if (failure?.status !== 'True') return [];
  return [fromCondition(available > 0 ? 'DEGRADED' : 'UNHEALTHY', failure)];
}

/** `availableReplicas` differs from `readyReplicas` only by `minReadySeconds`, and is younger. */
function availableOf({ spec, status }: Resource): number {
  const waits = counter(spec.minReadySeconds) > 0;
  return asNumber(status.availableReplicas) ?? (waits ? 0 : counter(status.readyReplicas));
}

function replicaSet(resource: Resource): Finding[] {
  const [desired, available] = [desiredOf(resource), availableOf(resource)];
  const total = counter(resource.status.replicas);
  const replicas = readReplicas(resource, {
    desired,
    available,
    updated: total,
    updating: false,
    looksNew: total < desired || isYoung(resource),
    deadlineMs: PROGRESS_DEADLINE_MS,
  });
  return [...replicaFailure(resource, available), replicas];
}

function statefulSet(resource: Resource): Finding[] {
  const { spec, status } = resource;
  const [desired, available] = [desiredOf(resource), availableOf(resource)];
  const [total, updated] = [counter(status.replicas), counter(status.updatedReplicas)];
  const strategy = asObject(spec.updateStrategy);
  const rollingUpdate = asObject(strategy.rollingUpdate);
  const partition = counter(rollingUpdate.partition);
  const newRevision =
    textOf(status.updateRevision) !== textOf(status.currentRevision) ||
    // A rollback returns to the current revision while pods of the other one remain.
    (updated > 0 && updated < total);
  // With OnDelete or a partition, old pods stay for as long as their owner likes.
  const behind = updated < desired - partition || (partition === 0 && available < desired);
  const updating = strategy.type !== 'OnDelete' && newRevision && behind;
  const replicas = readReplicas(resource, {
    desired,
    available,
    updated,
    updating,
    looksNew: total < desired || isYoung(resource),
    deadlineMs: PROGRESS_DEADLINE_MS,
  });
  const unready = total - counter(status.readyReplicas);
  const overBudget = updating && unready > Math.max(1, budget(rollingUpdate, desired));
  const ordered = spec.podManagementPolicy !== 'Parallel';
  return overBudget && ordered ? [shortfall({ desired, available }), replicas] : [replicas];
}

function daemonSet(resource: Resource): Finding[] {
  const { spec, status, generation, live } = resource;
  const desired = counter(status.desiredNumberScheduled);
  const available = counter(status.numberAvailable);
  const scheduled = counter(status.currentNumberScheduled);
  const updated = counter(status.updatedNumberScheduled);
  const strategy = asObject(spec.updateStrategy);
  const rolls = strategy.type !== 'OnDelete';
  const oldPodsRemain = updated < (asNumber(status.currentNumberScheduled) ?? desired);
  // The last pod of a rollout counts as updated before it is available.
  const specChanged = (live?.memory?.generation ?? generation) !== generation;
  const updating = rolls && (oldPodsRemain || (specChanged && available < desired));
  const findings = [
    readReplicas(resource, {
      desired,
      available,
      updated,
      updating,
      looksNew: scheduled < desired || isYoung(resource),
      deadlineMs: PROGRESS_DEADLINE_MS,
    }),
  ].map((found) => (found.reason === 'ScaledToZero' ? { ...found, ...NO_NODES } : found));
  const allowed = Math.max(1, budget(asObject(strategy.rollingUpdate), desired));
  if (updating && oldPodsRemain && desired - available > allowed) {
    findings.unshift(shortfall({ desired, available }));
  }
  return findings;
}

const NO_NODES = { reason: 'NoEligibleNodes', message: 'No node is meant to run it' };

/** `maxUnavailable`, as a count. The controllers round a percentage up. */
function budget({ maxUnavailable }: Readonly<Record<string, unknown>>, desired: number): number {
  const percent = /^(\d+)%$/.exec(textOf(maxUnavailable))?.[1];
  return percent === undefined ? counter(maxUnavailable) : Math.ceil((desired * +percent) / 100);
}
