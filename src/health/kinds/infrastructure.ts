/** Machines, scaling and monitoring: Cluster API, Karpenter, KubeVirt, KEDA, VPA, Prometheus. */

import { asNumber } from '../../model/json.ts';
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
} from '../checks.ts';
import { finding } from '../finding.ts';
import type { Check, Finding, KindRule, KindRules } from '../finding.ts';
import { readErrors, readFlags } from '../generic/fields.ts';
import { senseOf } from '../generic/vocabulary.ts';
import { awaiting } from '../lifecycle.ts';
import { readOperatorReplicas, shortfall, tally } from '../replicas.ts';
import { counter } from '../resource.ts';
import type { Resource } from '../resource.ts';

const machinePhase = field('phase', {
  HEALTHY: /^(Provisioned|Running)$/,
  PROGRESSING: /^(Pending|Provisioning|Scaling(Up|Down)?|Updating|Deleting|Deleted)$/,
  UNHEALTHY: /^Failed$/,
});

/** v1beta1 grades a False condition by severity. v1beta2 has none, so the phase has to tell. */
function clusterApiCondition(type: string): Check {
  return (resource) => {
    const settled = machinePhase(resource).some(({ status }) => status === 'HEALTHY');
    return onCondition(type, ({ status, severity, reason }) => {
      if (status === 'True') return 'HEALTHY';
      if (severity === 'Error') return 'UNHEALTHY';
      if (severity === 'Info') return 'PROGRESSING';
      if (senseOf(reason) === 'UNHEALTHY') return severity === 'Warning' ? 'DEGRADED' : 'UNHEALTHY';
      if (!settled || senseOf(reason) === 'PROGRESSING') return 'PROGRESSING';
      return status === 'False' ? 'UNHEALTHY' : 'UNKNOWN';
    })(resource);
  };
}

function clusterApi(...checks: Check[]): KindRule {
  return {
    suspended: first(
      pausedBy('paused'),
      pausedByAnnotation('cluster.x-k8s.io/paused', /^/),
      when('Paused', 'True', 'SUSPENDED'),
    ),
    read: first(
      all(
        ({ status }) => readErrors(status),
        clusterApiCondition('Ready'),
        clusterApiCondition('Available'),
        ...['RollingOut', 'ScalingUp', 'ScalingDown'].map((type) =>
          when(type, 'True', 'PROGRESSING'),
        ),
        when('Remediating', 'True', 'DEGRADED'),
        ...checks,
      ),
      (resource) => [awaiting(resource, 'its readiness')],
    ),
  };
}

const readyFlag: Check = ({ status }) => readFlags(status);

const machineHasNode: Check = ({ status }) =>
  status.phase === 'Provisioned'
    ? [finding('PROGRESSING', 'AwaitingNode', 'It is provisioned, and has no ready node yet')]
    : [];

const keda: KindRule = {
  suspended: first(
    when('Paused', 'True', 'SUSPENDED'),
    pausedByAnnotation('autoscaling.keda.sh/paused'),
    pausedByAnnotation('autoscaling.keda.sh/paused-replicas', /^\d/),
  ),
  read: all(
    need('Ready', { reasons: { DEGRADED: /^PartialTriggerError$/ } }),
    when('Fallback', 'True', 'DEGRADED'),
  ),
};

const prometheus: KindRule = {
  suspended: pausedBy('paused'),
  read: all(want('Reconciled'), prometheusAvailability),
};

const karpenter: KindRule = {
  read: all(
    need('Ready'),
    when('NodeRegistrationHealthy', 'False', 'DEGRADED'),
    // A launch that fails is retried, so the condition stays Unknown.
    onCondition('Launched', ({ status, reason }) =>
      status === 'False' || (status === 'Unknown' && senseOf(reason) === 'UNHEALTHY')
        ? 'UNHEALTHY'
        : undefined,
    ),
    when('Disrupting', 'True', 'PROGRESSING'),
    when('DisruptionReason', 'True', 'PROGRESSING'),
  ),
};

export const infrastructureRules: KindRules = {
  'cluster.x-k8s.io/Cluster': clusterApi(
    machinePhase,
    problems(
      want('TopologyReconciled', { otherwise: 'PROGRESSING', reasons: { DEGRADED: /Failed/ } }),
    ),
  ),
  'cluster.x-k8s.io/Machine': clusterApi(machinePhase, machineHasNode),
  'cluster.x-k8s.io/MachineDeployment': clusterApi(machinePhase, machineCount),
  'cluster.x-k8s.io/MachinePool': clusterApi(machinePhase),
  'cluster.x-k8s.io/MachineSet': clusterApi(machineCount),
  'cluster.x-k8s.io/MachineHealthCheck': clusterApi(want('RemediationAllowed'), healthyMachines),
  'addons.cluster.x-k8s.io/ClusterResourceSet': clusterApi(want('ResourcesApplied')),
  'controlplane.cluster.x-k8s.io/*': clusterApi(
    readyFlag,
    when('EKSControlPlaneUpdating', 'True', 'PROGRESSING'),
    problems(clusterApiCondition('MachinesSpecUpToDate')),
  ),

  'karpenter.sh/*': { ...karpenter, failsAsItEnds: true },
  'karpenter.k8s.aws/EC2NodeClass': karpenter,

  'kubevirt.io/VirtualMachine': {
    read: all(
      when('Failure', 'True', 'UNHEALTHY'),
      first(
        field('printableStatus', {
          HEALTHY: /^Running$/,
          PROGRESSING: /^(Provisioning|Starting|Stopping|Terminating|Migrating|Waiting\w+)$/,
          SUSPENDED: /^(Stopped|Paused)$/,
          UNHEALTHY: /Err|BackOff/,
        }),
        ({ spec }) =>
          spec.running === false || spec.runStrategy === 'Halted'
            ? [finding('SUSPENDED', 'Stopped', 'It is stopped')]
            : [],
        need('Ready', { otherwise: 'PROGRESSING' }),
      ),
      problems(want('Ready', { otherwise: 'PROGRESSING' })),
    ),
  },
  'kubevirt.io/VirtualMachineInstance': {
    failsAsItEnds: true,
    read: all(
      field('phase', {
        HEALTHY: /^Running$/,
        PROGRESSING: /^(Pending|Scheduling|Scheduled|WaitingForSync)$/,
        // The guest was shut down in good order.
        SUSPENDED: /^Succeeded$/,
        UNHEALTHY: /^Failed$/,
      }),
      when('Paused', 'True', 'SUSPENDED'),
      when('PodScheduled', 'False', 'PROGRESSING'),
      need('Ready', { otherwise: 'PROGRESSING' }),
    ),
  },

  'keda.sh/ScaledJob': keda,
  'keda.sh/ScaledObject': keda,
  'autoscaling.k8s.io/VerticalPodAutoscaler': {
    read: all(
      when('ConfigUnsupported', 'True', 'UNHEALTHY'),
      when('NoPodsMatched', 'True', 'DEGRADED'),
      need('RecommendationProvided', { otherwise: 'PROGRESSING' }),
    ),
  },

  'monitoring.coreos.com/Alertmanager': prometheus,
  'monitoring.coreos.com/Prometheus': prometheus,
  'monitoring.coreos.com/PrometheusAgent': prometheus,
  'monitoring.coreos.com/ThanosRuler': prometheus,
};

function machineCount(resource: Resource): Finding[] {
  const { spec, status } = resource;
  const desired = asNumber(spec.replicas) ?? 1;
  const available = counter(status.availableReplicas ?? status.readyReplicas);
  const updated = asNumber(status.upToDateReplicas ?? status.updatedReplicas) ?? desired;
  return [readOperatorReplicas(resource, { desired, available, updated })];
}

function healthyMachines({ status }: Resource): Finding[] {
  const [healthy, expected] = [counter(status.currentHealthy), counter(status.expectedMachines)];
  const message = `${healthy} of ${expected} machines healthy`;
  return healthy >= expected
    ? [finding('HEALTHY', 'MachinesHealthy', message)]
    : [finding(healthy > 0 ? 'DEGRADED' : 'UNHEALTHY', 'MachinesUnhealthy', message)];
}

/** The operator's `Available` has a fourth value, `Degraded`, for when only some pods are ready. */
function prometheusAvailability(resource: Resource): Finding[] {
  const { spec, status } = resource;
  const desired = (asNumber(spec.replicas) ?? 1) * (asNumber(spec.shards) ?? 1);
  const counts = { desired, available: counter(status.availableReplicas) };
  const updating = counter(status.updatedReplicas) < desired;
  const reported = onCondition('Available', ({ status: value }) => {
    if (value === 'True') return 'HEALTHY';
    if (value === 'Degraded') return updating ? 'PROGRESSING' : 'DEGRADED';
    return value === 'False' ? 'UNHEALTHY' : 'UNKNOWN';
  })(resource);
  if (reported.length === 0) return [awaiting(resource, 'the Available condition')];
  if (reported.some((found) => found.status !== 'HEALTHY')) return reported;
  if (updating) return [finding('PROGRESSING', 'RollingOut', tally(counts))];
  return counts.available < desired ? [shortfall(counts)] : reported;
}
