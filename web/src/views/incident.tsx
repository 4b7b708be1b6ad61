import { present, readPages, request } from '../api/client.ts';
import { IncidentAtDocument, IncidentPlacesDocument } from '../api/generated.ts';
import { useQuery } from '../live/query.ts';
import { Answer, Empty, PageHead, Pager, Panel, useTitle } from '../parts/layout.tsx';
import { Status } from '../parts/status.tsx';
import { SubjectTable } from '../parts/subject-table.tsx';
import { Age, Time } from '../parts/time.tsx';
import { hrefTo } from '../route.ts';
import { WORD } from '../text/statuses.ts';
import { INCIDENT_KINDS, reachOf } from './overview/incidents.tsx';

/** The list may shift between finding an incident's place and reading it. */
const ATTEMPTS = 3;

/** The API has no look-up by id, so this finds the incident's place and reads a page of one. */
async function readIncident(id: string, after: string | null, signal: AbortSignal) {
  for (let attempt = 0; attempt < ATTEMPTS; attempt++) {
    const { items } = await readPages(async (cursor) => {
      const { incidents } = await request(IncidentPlacesDocument, { after: cursor }, signal);
      const { edges, pageInfo } = present(incidents);
      return { nodes: edges, pageInfo };
    });
    const index = items.findIndex(({ node }) => node.id === id);
    if (index < 0) return undefined;
    const afterIncident = items[index - 1]?.cursor;
    const { incidents } = await request(IncidentAtDocument, { afterIncident, after }, signal);
    const incident = incidents?.nodes[0];
    if (incident?.id === id) return incident;
  }
  throw new Error('The incidents are changing too quickly to read.');
}

type Incident = NonNullable<Awaited<ReturnType<typeof readIncident>>>;

export function IncidentPage({ id, after }: { id: string; after: string | null }) {
  const query = useQuery([id, after], (signal) => readIncident(id, after, signal));
  return (
    <Answer to={query}>
      {(incident) => (incident ? <Open incident={incident} /> : <Closed />)}
    </Answer>
  );
}

function Open({ incident }: { incident: Incident }) {
  const { title, status, subjects } = incident;
  useTitle(title);
  return (
    <>
      <div class="subject-head">
        <div>
          <p class="crumbs">
            <a href={hrefTo('')}>Incidents</a> / {INCIDENT_KINDS[incident.kind]}
          </p>
          <h1>{title}</h1>
        </div>
      </div>
      <section class={`panel verdict ${WORD[status]}`} aria-label="Verdict">
        <p class="verdict-line">
          <Status status={status} />
          <span class="muted">
            for <Age of={incident.since} />, since <Time at={incident.since} /> ·{' '}
            {reachOf(incident)}
          </span>
        </p>
        <p class="message">
          <code>{incident.reason}</code> {incident.message}
        </p>
      </section>
      <Panel title="Affected" aside={<small>The likeliest root comes first</small>}>
        <SubjectTable rows={subjects.nodes} mixed />
        <Pager page={subjects} />
      </Panel>
    </>
  );
}

function Closed() {
  return (
    <>
      <PageHead title="Incident" />
      <div class="panel">
        <Empty title="This incident is not open">
          Nothing that you may see fails for this cause now. See the{' '}
          <a href={hrefTo('')}>open incidents</a> or <a href={hrefTo('activity')}>what changed</a>.
        </Empty>
      </div>
    </>
  );
}
