/** Flux, Flagger, Argo, Crossplane and the Operator Lifecycle Manager. */

import { asNumber, asObject, asObjects } from '../../model/json.ts';
import { isFailing } from '../../model/verdict.ts';
import {
  all,
  field,
  first,
  need,
  onCondition,
  pausedBy,
  pausedByAnnotation,
  problems,
  want,
  when,
  within,
} from '../checks.ts';
import { finding, reasonCode, PAUSED_UNREADY } from '../finding.ts';
import type { Finding, KindRule, KindRules } from '../finding.ts';
import { awaiting, outdated } from '../lifecycle.ts';
import { PROGRESS_DEADLINE_MS, readReplicas, tally } from '../replicas.ts';
import { asGeneration, conditionOf, counter, textOf } from '../resource.ts';
import type { Resource } from '../resource.ts';

const flux: KindRule = {
  suspended: pausedBy('suspend'),
  generation: 'onSuccess',
  read: all(
    need('Ready', { reasons: { PROGRESSING: /^Progressing$/ } }),
    when('Stalled', 'True', 'UNHEALTHY'),
    when('Reconciling', 'True', 'PROGRESSING'),
  ),
};

const argoRun: KindRule = {
  read: field('phase', {
    HEALTHY: /^(Successful|Succeeded)$/,
    PROGRESSING: /^(Pending|Running)$/,
    UNHEALTHY: /^(Failed|Error)$/,
  }),
};

const argoEvents: KindRule = {
  read: first(
    (resource) => resource.conditions.flatMap(({ type }) => problems(want(type))(resource)),
    need('Deployed'),
  ),
};

const crossplanePaused = pausedByAnnotation('crossplane.io/paused');

const crossplanePackage: KindRule = {
  suspended: crossplanePaused,
  read: all(
    need('Healthy', { reasons: { PROGRESSING: /^Awaiting/ } }),
    want('Installed', { reasons: { PROGRESSING: /^Unpacking/, SUSPENDED: /^Inactive/ } }),
  ),
};

const crossplaneRevision: KindRule = {
  suspended: crossplanePaused,
  read: all(first(want('Healthy'), need('RevisionHealthy')), want('RuntimeHealthy')),
};

export const deliveryRules: KindRules = {
  'helm.toolkit.fluxcd.io/*': flux,
  'image.toolkit.fluxcd.io/*': flux,
  'kustomize.toolkit.fluxcd.io/*': flux,
  'notification.toolkit.fluxcd.io/*': flux,
  'source.toolkit.fluxcd.io/*': flux,
  'source.toolkit.fluxcd.io/HelmRepository': {
    ...flux,
    statusOptional: true,
    read: helmRepository,
  },
  'flagger.app/Canary': {
    suspended: pausedBy('suspend'),
    read: field('phase', {
      HEALTHY: /^(Initialized|Succeeded)$/,
      PROGRESSING: /^(Initializing|Progressing|Promoting|Finalising|Terminating|Terminated)$/,
      SUSPENDED: /^Waiting(Promotion)?$/,
      // The canary was rolled back, and the primary serves.
      DEGRADED: /^Failed$/,
    }),
  },

  'argoproj.io/Rollout': { read: rollout, generation: 'ignored', failsAsItEnds: true },
  'argoproj.io/AnalysisRun': argoRun,
  'argoproj.io/Experiment': argoRun,
  'argoproj.io/Workflow': {
    read: all(argoRun.read, (resource) =>
      resource.status.phase === 'Running' ? pausedBy('suspend')(resource) : [],
    ),
  },
  'argoproj.io/CronWorkflow': {
    suspended: pausedBy('suspend'),
    statusOptional: true,
    read: all(
      when('SpecError', 'True', 'UNHEALTHY'),
      when('SubmissionError', 'True', 'UNHEALTHY'),
      () => [finding('HEALTHY', 'Scheduled', 'It reports no error')],
    ),
  },
  'argoproj.io/Application': {
    read: all(
      within(
        'health',
        field('status', {
          HEALTHY: /^Healthy$/,
          PROGRESSING: /^Progressing$/,
          SUSPENDED: /^Suspended$/,
          DEGRADED: /^Degraded$/,
          UNHEALTHY: /^Missing$/,
        }),
      ),
      // Its conditions have no status: each is there only while it holds.
      ({ conditions }) =>
        conditions
          .filter(({ type }) => /^[A-Za-z]+Error$/.test(type))
          .map(({ type, message }) => finding('DEGRADED', reasonCode(type, 'Error'), message)),
    ),
  },
  'argoproj.io/ApplicationSet': {
    read: all(
      when('ErrorOccurred', 'True', 'UNHEALTHY'),
      need('ResourcesUpToDate'),
      want('ParametersGenerated'),
      when('RolloutProgressing', 'True', 'PROGRESSING'),
    ),
  },
  'argoproj.io/EventBus': argoEvents,
  'argoproj.io/EventSource': argoEvents,
  'argoproj.io/Sensor': argoEvents,

  'pkg.crossplane.io/Configuration': crossplanePackage,
  'pkg.crossplane.io/Function': crossplanePackage,
  'pkg.crossplane.io/Provider': crossplanePackage,
  'pkg.crossplane.io/ConfigurationRevision': crossplaneRevision,
  'pkg.crossplane.io/FunctionRevision': crossplaneRevision,
  'pkg.crossplane.io/ProviderRevision': crossplaneRevision,
  'apiextensions.crossplane.io/CompositeResourceDefinition': {
    suspended: crossplanePaused,
    read: all(need('Established'), want('Offered')),
  },

  'operators.coreos.com/Subscription': { read: subscription },
  'operators.coreos.com/ClusterServiceVersion': {
    read: field('phase', {
      HEALTHY: /^Succeeded$/,
      PROGRESSING: /^(Pending|InstallReady|Installing|Replacing|Deleting)$/,
      UNHEALTHY: /^Failed$/,
    }),
  },
  'operators.coreos.com/InstallPlan': {
    read: field('phase', {
      HEALTHY: /^Complete$/,
      PROGRESSING: /^(Planning|Installing)$/,
      SUSPENDED: /^RequiresApproval$/,
      UNHEALTHY: /^Failed$/,
    }),
  },
  'operators.coreos.com/CatalogSource': {
    read: within(
      'connectionState',
      field('lastObservedState', {
        HEALTHY: /^(READY|IDLE)$/,
        PROGRESSING: /^CONNECTING$/,
        UNHEALTHY: /^(TRANSIENT_FAILURE|SHUTDOWN)$/,
      }),
    ),
  },
};

function helmRepository(resource: Resource): Finding[] {
  if (resource.spec.type !== 'oci' || resource.conditions.length > 0) return flux.read(resource);
  return [finding('HEALTHY', 'Exists', 'An OCI repository is only an address, and has no status')];
}

const rolloutPhase = field('phase', {
  HEALTHY: /^Healthy$/,
  PROGRESSING: /^Progressing$/,
  SUSPENDED: /^Paused$/,
  DEGRADED: /^Degraded$/,
});

const rolloutFailure = all(
  when('InvalidSpec', 'True', 'DEGRADED'),
  onCondition('Progressing', ({ reason }) =>
    /^(RolloutAborted|ProgressDeadlineExceeded)$/.test(reason) ? 'DEGRADED' : undefined,
  ),
);

function rollout(resource: Resource): Finding[] {
  const { metadata, status } = resource;
  // Early versions wrote a hash here, which reads as no generation or as a far later one.
  const workloadGeneration = asObject(metadata.annotations)[
    'rollout.argoproj.io/workload-generation'
  ];
  const stale = [
    ...outdated(resource, asGeneration(status.observedGeneration)),
    ...outdated(
      { ...resource, generation: asGeneration(workloadGeneration) },
      asGeneration(status.workloadObservedGeneration),
    ),
  ];
  if (stale.length > 0) return stale;
  const serves = counter(status.availableReplicas) > 0;
  const unready = counter(status.replicas) > counter(status.availableReplicas);
  return [...rolloutFailure(resource), ...rolloutState(resource)].map((found) => {
    if (found.reason === 'Paused' && unready) return { ...found, reason: PAUSED_UNREADY };
    return isFailing(found.status) && !serves ? { ...found, status: 'UNHEALTHY' } : found;
  });
}

function rolloutState(resource: Resource): Finding[] {
  const { spec, status } = resource;
  const counts = {
    desired: asNumber(spec.replicas) ?? 1,
    available: counter(status.availableReplicas),
  };
  const [total, updated] = [counter(status.replicas), counter(status.updatedReplicas)];
  const promoted = textOf(status.stableRS) === textOf(status.currentPodHash);
  const finished = conditionOf(resource, 'Progressing')?.reason === 'NewReplicaSetAvailable';
  const phase = rolloutPhase(resource);
  if (finished && promoted && spec.paused !== true) {
    // Its phase says Progressing for a lost pod as for a new one.
    const looksNew = total < counts.desired;
    const rest = { updated, updating: false, looksNew, deadlineMs: PROGRESS_DEADLINE_MS };
    return [readReplicas(resource, { ...counts, ...rest }), ...phase];
  }
  if (phase.length > 0) return phase;
  if (spec.paused === true || asObjects(status.pauseConditions).length > 0) {
    return [finding('SUSPENDED', 'Paused', 'Its rollout is paused')];
  }
  // A blue-green rollout keeps its old pods for a while, and ends when the active Service moves.
  const { activeSelector } = asObject(status.blueGreen);
  const switched =
    activeSelector === undefined ? total <= updated : activeSelector === status.currentPodHash;
  return switched && Math.min(updated, counts.available) >= counts.desired
    ? [finding('HEALTHY', 'ReplicasAvailable', tally(counts))]
    : [finding('PROGRESSING', 'RollingOut', `${tally(counts)}, ${updated} updated`)];
}

const subscriptionFailure = all(
  when('ResolutionFailed', 'True', 'UNHEALTHY'),
  when('InstallPlanFailed', 'True', 'UNHEALTHY'),
  when('BundleUnpackFailed', 'True', 'UNHEALTHY'),
  when('CatalogSourcesUnhealthy', 'True', 'DEGRADED'),
);

const subscriptionState = first(
  field('state', {
    HEALTHY: /^AtLatestKnown$/,
    PROGRESSING: /^Upgrade(Available|Pending)$/,
    UNHEALTHY: /^UpgradeFailed$/,
  }),
  (resource) => [awaiting(resource, 'a state')],
);

function subscription(resource: Resource): Finding[] {
  const installed = textOf(resource.status.installedCSV);
  const pending = conditionOf(resource, 'InstallPlanPending');
  const failures = subscriptionFailure(resource);
  if (installed !== '' && pending?.status === 'True' && pending.reason === 'RequiresApproval') {
    const message = `${installed} is installed, and an upgrade awaits approval`;
    return [...failures, finding('HEALTHY', 'UpgradeAwaitsApproval', message)];
  }
  return [
    ...failures,
    ...when('InstallPlanPending', 'True', 'PROGRESSING')(resource),
    // Finished plans are pruned, so a missing one matters only while there is something to install.
    ...(resource.status.state === 'AtLatestKnown'
      ? []
      : when('InstallPlanMissing', 'True', 'UNHEALTHY')(resource)),
    ...subscriptionState(resource),
  ];
}
