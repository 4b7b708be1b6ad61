/** An Open Cluster Management hub: ManagedClusters, their Leases, and their addons. */

import { FleetpulseError } from '../../model/errors.ts';
import type { Draft, Source } from '../protocol/object-store.ts';
import type { SimulatedCluster } from './cluster.ts';
import { condition, timestamp } from './conditions.ts';
import { firstReport, lease, nextReport, type Hub, type Report } from './hub.ts';
import { allocatableOf } from './nodes.ts';

const ADDONS = ['work-manager', 'config-policy-controller', 'observability-controller'];
const AGENT_NAMESPACE = 'open-cluster-management-agent-addon';
const LEASE_SECONDS = 6;
const GRACE_MS = 5 * LEASE_SECONDS * 1000;
const SILENCE = [
  'ManagedClusterLeaseUpdateStopped',
  'Registration agent stopped updating its lease.',
] as const;

export interface OcmHub extends Hub {
  readonly members: readonly SimulatedCluster[];
  setAddonDegraded(member: SimulatedCluster, addon: string, degraded: boolean): void;
}

interface AddonState {
  degraded: boolean;
  since: string;
}

export function installOcmHub(hub: SimulatedCluster, members: readonly SimulatedCluster[]): OcmHub {
  let reports = members.map(firstReport);
  const addonStates = new Map<string, AddonState>();
  const source: Source = {
    ManagedCluster: () => reports.map(managedCluster),
    Lease: () =>
      reports.map(({ member, renewedAtMs }) =>
        lease(member.plan.name, 'managed-cluster-lease', renewedAtMs, LEASE_SECONDS),
      ),
    ManagedClusterAddOn: () =>
      reports.flatMap((report) =>
        ADDONS.map((name) =>
          addOn(report, name, addonStates.get(`${report.member.plan.name}/${name}`)),
        ),
      ),
  };
  hub.install(
    source,
    members.map(({ plan }) => plan.name),
  );
  const renewals = members.map(installAddonAgents);

  return {
    members,
    heartbeat() {
      hub.store.update(
        [source],
        () => (reports = reports.map((last) => nextReport(last, GRACE_MS))),
      );
      for (const renew of renewals) renew();
    },
    setAddonDegraded(member, addon, degraded) {
      const key = `${member.plan.name}/${addon}`;
      if (!members.includes(member) || !ADDONS.includes(addon)) {
        throw new FleetpulseError('INVALID_INPUT', `The simulated OCM hub has no addon ${key}`);
      }
      hub.store.update([source], () => addonStates.set(key, { degraded, since: timestamp() }));
    },
  };
}

/** An addon's Lease lives on the member. Returns a way to renew them all. */
function installAddonAgents(member: SimulatedCluster): () => void {
  let renewedAtMs = Date.now();
  const source = {
    Lease: () => ADDONS.map((name) => lease(AGENT_NAMESPACE, name, renewedAtMs, 60)),
  };
  member.install(source, [AGENT_NAMESPACE]);
  return () => member.store.update([source], () => (renewedAtMs = Date.now()));
}

function managedCluster({ member: { plan, createdAt }, ready, since }: Report): Draft {
  const [reason, message] =
    ready === undefined
      ? SILENCE
      : ready
        ? ['ManagedClusterAvailable', 'Managed cluster is available']
        : [
            'ManagedClusterKubeAPIServerUnavailable',
            'The kube-apiserver is not ok, status code: 500',
          ];
  return {
    metadata: { name: plan.name, generation: 1, labels: plan.labels },
    spec: { hubAcceptsClient: true, leaseDurationSeconds: LEASE_SECONDS },
    status: {
      version: { kubernetes: plan.gitVersion },
      allocatable: allocatableOf(plan),
      conditions: [
        condition(
          'HubAcceptedManagedCluster',
          true,
          createdAt,
          'HubClusterAdminAccepted',
          'Accepted by hub cluster admin',
        ),
        condition(
          'ManagedClusterJoined',
          true,
          createdAt,
          'ManagedClusterJoined',
          'Managed cluster joined',
        ),
        condition('ManagedClusterConditionAvailable', ready, since, reason, message),
      ],
    },
  };
}

function addOn(
  { member, ready, since }: Report,
  name: string,
  state: AddonState | undefined,
): Draft {
  const changedAt = state?.since ?? member.createdAt;
  return {
    metadata: { name, namespace: member.plan.name, generation: 1 },
    spec: { installNamespace: AGENT_NAMESPACE },
    status: {
      namespace: AGENT_NAMESPACE,
      healthCheck: { mode: 'Lease' },
      conditions: [
        ready === undefined
          ? condition('Available', undefined, since, ...SILENCE)
          : condition(
              'Available',
              true,
              since,
              'ManagedClusterAddOnLeaseUpdated',
              `${name} add-on is available.`,
            ),
        state?.degraded
          ? condition(
              'Degraded',
              true,
              changedAt,
              'CertificateExpired',
              'The agent cannot reach the hub: its client certificate has expired',
            )
          : condition('Degraded', false, changedAt, 'AsExpected', ''),
      ],
    },
  };
}
