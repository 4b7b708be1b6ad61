import type { ComponentChildren } from 'preact';
import { useContext, useState } from 'preact/hooks';
import type { HealthStatus } from '../../api/generated.ts';
import { useQuery } from '../../live/query.ts';
import { Answer, Empty, Panel, useTitle } from '../../parts/layout.tsx';
import { CountBar, Glyph, Outdated, Tally } from '../../parts/status.tsx';
import { Age } from '../../parts/time.tsx';
import { Feed, useTransitions } from '../../parts/transitions.tsx';
import { hrefTo } from '../../route.ts';
import { counted, formatCount } from '../../text/format.ts';
import { isObserved, STATUSES, totalOf, TROUBLE, WORD } from '../../text/statuses.ts';
import { FleetMap } from './fleet-map.tsx';
import { readFleet, type Fleet } from './fleet.ts';
import { Incidents } from './incidents.tsx';

const FIRST_INCIDENTS = 6;
const MAX_INCIDENTS = 1000;
const RECENT_CHANGES = 6;

export function Overview({ params }: { params: URLSearchParams }) {
  useTitle('Overview');
  const expanded = params.get('incidents') === 'all';
  const incidentCount = expanded ? MAX_INCIDENTS : FIRST_INCIDENTS;
  const query = useQuery(incidentCount, (signal) => readFleet(incidentCount, signal));
  const [pointedId, setPointedId] = useState<string>();
  return (
    <Answer to={query}>
      {(fleet) => (
        <>
          <div class="summary">
            <Headline fleet={fleet} />
            <Coverage fleet={fleet} />
          </div>
          <div class="overview">
            <KindCounts kinds={fleet.kinds} />
            <Incidents incidents={fleet.incidents} expanded={expanded} onPoint={setPointedId} />
            <FleetMap
              fleet={fleet}
              groupBy={params.get('group')}
              spotlight={fleet.incidents.nodes.find(({ id }) => id === pointedId)?.clusterNames}
            />
          </div>
          <RecentChanges />
        </>
      )}
    </Answer>
  );
}

function headlineOf(fleet: Fleet): [HealthStatus, title: string, detail: ComponentChildren] {
  const count = (status: HealthStatus) =>
    fleet.kinds.reduce((sum, { counts }) => sum + counts[WORD[status]], 0);
  const worst = STATUSES.find((status) => count(status) > 0);
  const tally = STATUSES.filter((status) => count(status) > 0)
    .map((status) => `${formatCount(count(status))} ${WORD[status]}`)
    .join(', ');
  if (worst === undefined) {
    return ['UNKNOWN', 'Nothing to show yet', 'The gateway knows of nothing that you may see.'];
  }
  if (fleet.newestIncidentAt !== undefined) {
    return [
      worst,
      counted(fleet.incidents.totalCount, 'open incident'),
      <>
        {fleet.worstIncidentIn.size > 0 && `In ${counted(fleet.worstIncidentIn.size, 'cluster')}. `}
        The latest began <Age of={fleet.newestIncidentAt} /> ago.
      </>,
    ];
  }
  const allWell = worst === 'HEALTHY' && count('SUSPENDED') === 0;
  return [worst, allWell ? 'Everything is healthy' : 'No open incidents', `${tally}.`];
}

function Headline({ fleet }: { fleet: Fleet }) {
  const [status, title, detail] = useContext(Outdated)
    ? (['UNKNOWN', 'The state of the fleet is unknown', 'Below is what was last seen.'] as const)
    : headlineOf(fleet);
  return (
    <div class={`headline ${WORD[status]}`}>
      <Glyph status={status} />
      <div>
        <h1 aria-live="polite">{title}</h1>
        <p>{detail}</p>
      </div>
    </div>
  );
}

function Coverage({ fleet: { clusters } }: { fleet: Fleet }) {
  const outdated = useContext(Outdated);
  const observed = clusters.filter(isObserved).length;
  const unseen = clusters.length - observed;
  if (clusters.length === 0) return null;
  return (
    <div class="coverage">
      <p>
        <b>
          {formatCount(observed)} of {formatCount(clusters.length)}
        </b>{' '}
        clusters {outdated && 'were '}observed
      </p>
      {unseen > 0 && <small>{formatCount(unseen)} out of sight</small>}
    </div>
  );
}

function KindCounts({ kinds }: Pick<Fleet, 'kinds'>) {
  const outdated = useContext(Outdated);
  return (
    <section class="panel kinds" aria-label="Counts">
      {kinds.map(({ view, many, counts }) => (
        <div key={view} class="kind">
          <a class="kind-name" href={hrefTo(view)}>
            {many}{' '}
            {totalOf(counts) === 0 ? (
              <small>None</small>
            ) : (
              <small>
                <b>{formatCount(counts.healthy)}</b> of {formatCount(totalOf(counts))}{' '}
                {outdated && 'were '}healthy
              </small>
            )}
          </a>
          <CountBar counts={counts} />
          <Tally
            counts={{ ...counts, healthy: 0 }}
            hrefOf={(status) => hrefTo(view, { status: WORD[status] })}
          />
        </div>
      ))}
    </section>
  );
}

function RecentChanges() {
  const query = useTransitions({
    // A scope only repeats what one of its members did.
    filter: { status: [...TROUBLE], kinds: ['CLUSTER', 'ADDON', 'MANAGED_RESOURCE', 'WORKLOAD'] },
    last: RECENT_CHANGES,
  });
  return (
    <Panel
      title="Latest failures and recoveries"
      aside={<a href={hrefTo('activity')}>All activity</a>}
    >
      <Answer to={query}>
        {({ nodes }) =>
          nodes.length > 0 ? <Feed entries={nodes} /> : <Empty title="None in the log" />
        }
      </Answer>
    </Panel>
  );
}
