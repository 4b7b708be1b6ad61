import { Flex, Text } from '@backstage/ui';
import type { ClusterView } from 'backstage-plugin-fleetpulse-common';
import { formatQuantity, plural } from '../model/format';
import { Aside, Note, Rows } from './layout';
import { Age } from './Live';
import { Badge, Causes, Status } from './Status';
import styles from './styles.module.css';

type Cluster = NonNullable<ClusterView['cluster']>;
type Resource = NonNullable<Cluster['capacity']>['resources'][number];

export function ClusterSummary({ cluster, name }: { cluster: Cluster | null; name: string }) {
  if (!cluster) {
    return (
      <Flex align="center" gap="3">
        <Badge large status="UNKNOWN" />
        <Text>
          The gateway shows no cluster named <code>{name}</code>.
        </Text>
      </Flex>
    );
  }
  const { health, kubernetesVersion, gaps } = cluster;
  return (
    <>
      <Flex align="center" gap="3">
        <Badge large status={health.status} />
        <Text as="div">
          <Causes health={health} />
          <Aside>
            {kubernetesVersion && `Kubernetes ${kubernetesVersion} · `}
            Since <Age of={health.since} /> · Evidence <Age of={health.observedAt} />
            {health.flapping && ' · Flapping'}
          </Aside>
        </Text>
      </Flex>
      {gaps.length > 0 && (
        <Rows
          label="What cannot be read"
          rows={gaps}
          keyOf={({ what }) => what}
          limit={3}
          columns={[
            { title: 'Cannot be read', cell: ({ what }) => what },
            { title: 'Why', wraps: true, cell: ({ message }) => message },
          ]}
        />
      )}
    </>
  );
}

export function Capacity({ capacity }: { capacity: Cluster['capacity'] }) {
  if (!capacity) return <Note>Its nodes have not been read.</Note>;
  const resources = capacity.resources.filter(({ allocatable }) => Number(allocatable) > 0);
  return (
    <>
      <Text as="p">
        {capacity.readyNodes} of {plural(capacity.nodes, 'node')} ready, as seen{' '}
        <Age of={capacity.observedAt} />
      </Text>
      {resources.length > 0 && (
        <Rows
          label="Capacity"
          rows={resources}
          keyOf={({ name }) => name}
          columns={[
            { title: 'Resource', cell: ({ name }) => name },
            {
              title: 'Allocatable',
              cell: ({ name, allocatable }) => formatQuantity(name, allocatable),
            },
            { title: 'Requested', wraps: true, cell: (resource) => <Requested {...resource} /> },
          ]}
        />
      )}
    </>
  );
}

function Requested({ name, allocatable, allocated }: Resource) {
  if (allocated === null) return <>Pods are not read</>;
  const share = Number(allocated) / Number(allocatable);
  return (
    <>
      <progress className={styles.meter} value={share} aria-label={`Requested share of ${name}`} />
      {formatQuantity(name, allocated)} ({Math.round(share * 100)}%)
    </>
  );
}

export function Addons({ addons, limit }: { addons: Cluster['addons']; limit?: number }) {
  const { nodes, totalCount } = addons;
  if (totalCount === 0) return <Note>No addons are known.</Note>;
  return (
    <>
      <Rows
        label="Addons"
        rows={nodes}
        keyOf={({ id }) => id}
        limit={limit}
        columns={[
          { title: 'Addon', cell: ({ name }) => name },
          { title: 'Status', cell: ({ health }) => <Status health={health} /> },
          { title: 'Why', wraps: true, cell: ({ health }) => <Causes health={health} /> },
          { title: 'Evidence', cell: ({ health }) => <Age of={health.observedAt} /> },
        ]}
      />
      {totalCount > nodes.length && (
        <Note>
          Only the worst {nodes.length} of {totalCount} addons are listed.
        </Note>
      )}
    </>
  );
}
