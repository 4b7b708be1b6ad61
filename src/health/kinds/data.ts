/** Databases, brokers and snapshots: CloudNativePG, Elastic, Strimzi, RabbitMQ and CSI. */

import { asNumber } from '../../model/json.ts';
import {
  all,
  field,
  first,
  need,
  onCondition,
  pausedByAnnotation,
  problems,
  want,
  when,
} from '../checks.ts';
import { finding } from '../finding.ts';
import type { Finding, KindRule, KindRules } from '../finding.ts';
import { readErrors, readFlags } from '../generic/fields.ts';
import { awaiting } from '../lifecycle.ts';
import { shortfall } from '../replicas.ts';
import { textOf } from '../resource.ts';
import type { Resource } from '../resource.ts';

const snapshot: KindRule = {
  read: first(
    ({ status }) => [...readErrors(status), ...readFlags(status)],
    (resource) => [awaiting(resource, 'whether it is ready')],
  ),
};

export const dataRules: KindRules = {
  'postgresql.cnpg.io/Cluster': {
    suspended: first(
      pausedByAnnotation('cnpg.io/hibernation', /^on$/),
      pausedByAnnotation('cnpg.io/reconciliationLoop', /^disabled$/),
    ),
    read: all(postgresPhase, when('ContinuousArchiving', 'False', 'DEGRADED')),
  },

  'elasticsearch.k8s.elastic.co/Elasticsearch': {
    suspended: pausedByAnnotation('eck.k8s.elastic.co/managed', /^false$/),
    read: elasticsearch,
  },

  'kafka.strimzi.io/*': {
    suspended: first(when('ReconciliationPaused', 'True', 'SUSPENDED'), ({ spec }) =>
      spec.pause === true || spec.state === 'paused' || spec.state === 'stopped'
        ? [finding('SUSPENDED', 'Suspended', 'The connector is paused or stopped')]
        : [],
    ),
    generation: 'onSuccess',
    read: first(
      onCondition('NotReady', ({ status, reason }) => {
        if (status !== 'True') return undefined;
        return reason === 'Creating' ? 'PROGRESSING' : 'UNHEALTHY';
      }),
      when('ProposalReady', 'True', 'SUSPENDED'),
      when('PendingProposal', 'True', 'PROGRESSING'),
      when('Rebalancing', 'True', 'PROGRESSING'),
      when('Stopped', 'True', 'SUSPENDED'),
      need('Ready'),
    ),
  },
  'kafka.strimzi.io/KafkaNodePool': {
    read: () => [finding('HEALTHY', 'Exists', 'Its Kafka reports on its nodes')],
  },

  'rabbitmq.com/*': { read: need('Ready'), generation: 'onSuccess' },
  'rabbitmq.com/RabbitmqCluster': {
    generation: 'onSuccess',
    read: all(
      problems(want('ReconcileSuccess')),
      // Both are False from creation until the pods have started, with the reasons of an outage.
      need('AllReplicasReady', { otherwise: 'PROGRESSING' }),
      need('ClusterAvailable', { otherwise: 'PROGRESSING' }),
    ),
  },

  'snapshot.storage.k8s.io/VolumeSnapshot': snapshot,
  'snapshot.storage.k8s.io/VolumeSnapshotContent': snapshot,
};

/** The operator's phases are sentences. */
const POSTGRES_PHASES = [
  ['HEALTHY', 'ClusterHealthy', /^Cluster in healthy state$/],
  ['DEGRADED', 'FailingOver', /^Failing over/],
  ['UNHEALTHY', 'ClusterFailed', /unrecoverable|unable|cannot|invalid|error|failed/i],
  ['SUSPENDED', 'AwaitingUser', /^Waiting for user action/],
  ['PROGRESSING', 'Reconciling', /ing\b|upgrade|progress/i],
] as const;

function postgresPhase(resource: Resource): Finding[] {
  const { spec, status } = resource;
  const phase = textOf(status.phase);
  if (phase === '') return [awaiting(resource, 'a phase')];
  const [meaning, reason] = POSTGRES_PHASES.find((row) => row[2].test(phase)) ?? [
    'UNKNOWN',
    'StateUnknown',
  ];
  const desired = asNumber(spec.instances) ?? 1;
  const available = asNumber(status.readyInstances) ?? 0;
  if (meaning === 'HEALTHY' && available < desired) return [shortfall({ desired, available })];
  return [finding(meaning, reason, [phase, textOf(status.phaseReason)].filter(Boolean).join(': '))];
}

const elasticsearchPhase = field('phase', {
  HEALTHY: /^Ready$/,
  PROGRESSING: /^(ApplyingChanges|MigratingData)$/,
  DEGRADED: /^Stalled$/,
  UNHEALTHY: /^Invalid$/,
});

/** Yellow, for unassigned replica shards, is expected while nodes restart and a fault otherwise. */
function elasticsearch(resource: Resource): Finding[] {
  const phase = elasticsearchPhase(resource);
  const changing = phase.some(({ status }) => status === 'PROGRESSING');
  const health = field('health', {
    HEALTHY: /^green$/,
    UNHEALTHY: /^red$/,
    ...(changing ? { PROGRESSING: /^(yellow|unknown)$/ } : { DEGRADED: /^yellow$/ }),
  })(resource);
  return [...(health.length > 0 ? health : [awaiting(resource, 'its health')]), ...phase];
}
