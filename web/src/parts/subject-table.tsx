import type { RowFragment, VerdictFragment } from '../api/generated.ts';
import { clusterHref, subjectHref } from '../route.ts';
import { placeOf, typeOf } from '../text/kinds.ts';
import { Marks, Status } from './status.tsx';
import { Age } from './time.tsx';

export function Place(place: { clusterName: string | null; namespace: string | null }) {
  const { clusterName, namespace } = place;
  return (
    <>
      {clusterName !== null && <a href={clusterHref(clusterName)}>{clusterName}</a>}
      {namespace !== null && <span class="muted"> / {namespace}</span>}
    </>
  );
}

export function Why({ reason, message }: { reason: string; message: string }) {
  return (
    <span class="why" title={message}>
      <code>{reason}</code> {message}
    </span>
  );
}

/** The last two cells of any row that has a verdict. */
export function VerdictCells({ health }: { health: VerdictFragment }) {
  return (
    <>
      <td class="cell-why">
        <div class="inline">
          <Marks health={health} />
          <Why reason={health.reason} message={health.message} />
        </div>
      </td>
      <td class="cell-age">
        <Age of={health.since} />
      </td>
    </>
  );
}

export function TableHead({ name, place }: { name: string; place: string }) {
  return (
    <thead>
      <tr>
        <th class="cell-status">Status</th>
        <th class="cell-name">{name}</th>
        <th class="cell-place">{place}</th>
        <th>Why</th>
        <th class="cell-age">For</th>
      </tr>
    </thead>
  );
}

/** `mixed` is for rows of several kinds, each of which then says its own. */
export function SubjectTable({ rows, mixed }: { rows: readonly RowFragment[]; mixed?: boolean }) {
  const onlyClusters = rows.every((row) => row.__typename === 'Cluster');
  return (
    <table class="rows">
      <TableHead name="Name" place={onlyClusters ? 'Version and nodes' : 'Where'} />
      <tbody>
        {rows.map((row) => (
          <tr key={row.id}>
            <td class="cell-status">
              <Status status={row.health.status} />
            </td>
            <td class="cell-name">
              <a href={subjectHref(row.id)}>{row.name}</a>{' '}
              {(mixed || row.__typename === 'Workload') && <small>{typeOf(row)}</small>}
            </td>
            <td class="cell-place">
              <Whereabouts row={row} />
            </td>
            <VerdictCells health={row.health} />
          </tr>
        ))}
      </tbody>
    </table>
  );
}

function Whereabouts({ row }: { row: RowFragment }) {
  if (row.__typename === 'Cluster') {
    const { kubernetesVersion, capacity } = row;
    const nodes = capacity && `${capacity.readyNodes}/${capacity.nodes} ready`;
    return <span class="muted">{[kubernetesVersion, nodes].filter(Boolean).join(' · ')}</span>;
  }
  const place = placeOf(row);
  return place.clusterName === null ? (
    <span class="muted">Across clusters</span>
  ) : (
    <Place {...place} />
  );
}
