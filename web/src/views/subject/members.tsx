import { present, request } from '../../api/client.ts';
import {
  ClusterContentsDocument,
  type MemberPageFragment,
  type ObjectRefFragment,
} from '../../api/generated.ts';
import { useQuery } from '../../live/query.ts';
import { Answer, Empty, Pager, Panel } from '../../parts/layout.tsx';
import { Status, Tally } from '../../parts/status.tsx';
import { Place, SubjectTable, TableHead, VerdictCells } from '../../parts/subject-table.tsx';
import { hrefTo } from '../../route.ts';

export function Members({ members }: { members: MemberPageFragment }) {
  return (
    <Panel title="Members" aside={<Tally counts={members.counts} />}>
      {members.nodes.length === 0 ? (
        <Empty title="No members" />
      ) : (
        <table class="rows">
          <TableHead name="Object" place="Where" />
          <tbody>
            {members.nodes.map(({ object, health, componentName, diagnosis }) => (
              <tr key={JSON.stringify(object)}>
                <td class="cell-status">
                  <Status status={health.status} />
                </td>
                <td class="cell-name">
                  <ObjectName object={object} />{' '}
                  <small>
                    {object.kind}
                    {componentName !== null && ` of ${componentName}`}
                  </small>
                </td>
                <td class="cell-place">
                  <Place clusterName={object.clusterName} namespace={object.namespace} />
                </td>
                <VerdictCells
                  health={{ ...health, message: health.message || (diagnosis ?? '') }}
                />
              </tr>
            ))}
          </tbody>
        </table>
      )}
      <Pager page={members} />
    </Panel>
  );
}

/** A member need not be a subject. Those of the apps group are watched as workloads. */
function ObjectName({ object }: { object: ObjectRefFragment }) {
  const { apiVersion, clusterName, namespace, name } = object;
  if (!apiVersion.startsWith('apps/')) return <b>{name}</b>;
  return <a href={hrefTo('workloads', { cluster: clusterName, namespace, q: name })}>{name}</a>;
}

export function ClusterContents({ name, after }: { name: string; after: string | null }) {
  const query = useQuery([name, after], async (signal) =>
    present((await request(ClusterContentsDocument, { name, after }, signal)).healthSubjects),
  );
  return (
    <Answer to={query}>
      {(page) => (
        <Panel title="In this cluster" aside={<Tally counts={page.counts} />}>
          {page.nodes.length > 0 ? (
            <SubjectTable rows={page.nodes} mixed withinCluster />
          ) : (
            <Empty title="Nothing has been seen in it" />
          )}
          <Pager page={page} />
        </Panel>
      )}
    </Answer>
  );
}
