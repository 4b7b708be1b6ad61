import { stringifyEntityRef, type CompoundEntityRef, type Entity } from '@backstage/catalog-model';
import { EntityRefLink } from '@backstage/plugin-catalog-react';
import type { FleetView } from 'backstage-plugin-fleetpulse-common';
import { useMemo } from 'react';
import { ownersOf, type CatalogIndex } from '../model/CatalogIndex';
import { formatNames, plural } from '../model/format';
import { Aside, Note, Rows } from './layout';
import { Age, useIsCurrent } from './Live';
import { Badge } from './Status';

const FIRST_ROWS = 5;
const MAX_LINKS = 5;

export function Incidents(props: { incidents: FleetView['incidents']; index: CatalogIndex }) {
  const { incidents, index } = props;
  const current = useIsCurrent();
  const rows = useMemo(
    () =>
      incidents.nodes.map((incident) => ({ ...incident, entities: index.entitiesIn(incident) })),
    [incidents, index],
  );
  if (rows.length === 0) {
    return <Note>{current ? 'No incidents.' : 'There were none when last read.'}</Note>;
  }
  return (
    <>
      <Rows
        label="Incidents"
        rows={rows}
        keyOf={({ id }) => id}
        limit={FIRST_ROWS}
        columns={[
          { title: 'Status', cell: ({ status }) => <Badge status={status} /> },
          {
            title: 'Incident',
            wraps: true,
            cell: ({ title, message, clusterNames, subjects }) => (
              <>
                <strong>{title}</strong>
                <div>{message}</div>
                <Aside>
                  {plural(subjects.totalCount, 'subject')}
                  {clusterNames.length > 0 && ` in ${formatNames(clusterNames)}`}
                </Aside>
              </>
            ),
          },
          { title: 'Affects', cell: ({ entities }) => <Links to={entities} /> },
          { title: 'Owners', cell: ({ entities }) => <Links to={ownersOf(entities)} /> },
          { title: 'Since', cell: ({ since }) => <Age of={since} /> },
        ]}
      />
      {incidents.totalCount > rows.length && (
        <Note>
          Only the worst {rows.length} of {incidents.totalCount} incidents are listed.
        </Note>
      )}
    </>
  );
}

export function Links({ to }: { to: (Entity | CompoundEntityRef)[] }) {
  return (
    <>
      {to.slice(0, MAX_LINKS).map((entity) => (
        <div key={stringifyEntityRef(entity)}>
          <EntityRefLink entityRef={entity} defaultKind={entity.kind} hideIcon />
        </div>
      ))}
      {to.length > MAX_LINKS && <Aside>and {to.length - MAX_LINKS} more</Aside>}
    </>
  );
}
