/** The whole fleet on one screen, without fetching what is fine. */

import { z } from 'zod';
import { countOf } from '../../model/text.ts';
import { HEALTH_STATUSES, isFine } from '../../model/verdict.ts';
import {
  colorByStatus,
  formatAge,
  listSome,
  sanitize,
  terminalWidth,
  wantsColor,
  wrap,
} from '../terminal.ts';
import type { Address } from './address.ts';
import { sortRows, type Counts } from './rows.ts';
import { readSubjects, STATUS, TIME, type Row } from './subjects.ts';
import { ask } from './transport.ts';

/** More than this would push what is broken off the screen. */
const MAX_FINE_CLUSTERS = 10;
const MAX_INCIDENTS = 5;
const MAX_SCOPES_NAMED = 3;

const OVERVIEW = {
  query: `query Overview {
    healthSubjects(first: 0) { counts { ${HEALTH_STATUSES.map((one) => `${one}: ${one.toLowerCase()}`).join(' ')} } }
    incidents(first: ${MAX_INCIDENTS}) { totalCount nodes { title status since } } }`,
  data: z.object({
    healthSubjects: z.object({ counts: z.record(STATUS, z.number()) }),
    incidents: z.object({
      totalCount: z.number(),
      nodes: z.array(z.object({ title: z.string(), status: STATUS, since: TIME })),
    }),
  }),
};

type Incidents = z.output<typeof OVERVIEW.data>['incidents'];

export interface Overview {
  rows: Row[];
  /** Scopes in trouble that span clusters. Rows would repeat what their workloads' rows say. */
  scopes: Row[];
  counts: Counts;
  incidents: Incidents;
}

export async function readOverview(address: Address): Promise<Overview> {
  const [{ healthSubjects, incidents }, troubled, clusters] = await Promise.all([
    ask(address, OVERVIEW),
    readSubjects(address, { targets: [] }, { status: HEALTH_STATUSES.filter((s) => !isFine(s)) }),
    readSubjects(address, { targets: [], kinds: [{ kind: 'CLUSTER' }] }),
  ]);
  const shown = new Set(troubled.map(({ id }) => id));
  const fine = clusters.filter(({ id }) => !shown.has(id));
  const placed = troubled.filter(({ clusterName }) => clusterName !== null);
  const listed = placed.length > 0 ? placed : troubled;
  return {
    scopes: placed.length > 0 ? troubled.filter(({ clusterName }) => clusterName === null) : [],
    rows: [...foldOutages(listed), ...(fine.length <= MAX_FINE_CLUSTERS ? fine : [])],
    counts: new Map(HEALTH_STATUSES.map((status) => [status, healthSubjects.counts[status]])),
    incidents,
  };
}

/** One outage, one row: what is stale in a lost cluster is counted in that cluster's message. */
function foldOutages(rows: readonly Row[]): Row[] {
  const isLost = ({ kind, status }: Row) =>
    kind === 'CLUSTER' && (status === 'UNHEALTHY' || status === 'UNKNOWN');
  const staleIn = new Map<string | null, number>(rows.filter(isLost).map(({ name }) => [name, 0]));
  const kept: Row[] = [];
  for (const row of rows) {
    const count = row.kind !== 'CLUSTER' && row.stale ? staleIn.get(row.clusterName) : undefined;
    if (count === undefined) kept.push(row);
    else staleIn.set(row.clusterName, count + 1);
  }
  return kept.map((row) => {
    const count = row.kind === 'CLUSTER' && staleIn.get(row.name);
    if (!count) return row;
    return { ...row, message: `(${countOf(count, 'subject')} out of sight) ${row.message}` };
  });
}

/** What follows the table. It comes last because the end of the output is what stays on screen. */
export function formatOverview({ scopes, incidents }: Overview, nowMs: number): string {
  const names = listSome(
    sortRows(scopes).map(({ name }) => name),
    MAX_SCOPES_NAMED,
  );
  const line = `Also not healthy: ${countOf(scopes.length, 'scope')} (see --kind scopes): ${names}.`;
  const affected = scopes.length > 0 ? `${wrap(line, 0, terminalWidth())}\n` : '';
  return affected + formatIncidents(incidents, nowMs);
}

function formatIncidents({ totalCount, nodes }: Incidents, nowMs: number): string {
  if (totalCount === 0) return '';
  const lines = nodes.map(({ title, status, since }) => {
    const age = formatAge(nowMs - Date.parse(since));
    return `  ${colorByStatus(sanitize(title), status, wantsColor())} (${age})\n`;
  });
  const worst = totalCount > nodes.length ? `, the worst ${nodes.length}` : '';
  return `${countOf(totalCount, 'incident')}${worst}:\n${lines.join('')}\n`;
}
