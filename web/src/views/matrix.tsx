import { useContext } from 'preact/hooks';
import { present, readPages, request } from '../api/client.ts';
import {
  MatrixCellsDocument,
  MatrixColumnsDocument,
  type CountsFragment,
  type HealthFilter,
  type MatrixCellsQuery,
} from '../api/generated.ts';
import { useQuery } from '../live/query.ts';
import { Filters, TextFilter } from '../parts/filters.tsx';
import { Answer, Empty, PageHead } from '../parts/layout.tsx';
import { CountBar, Glyph, Outdated, statusText } from '../parts/status.tsx';
import { clusterHref, hrefTo, hrefWith, subjectHref } from '../route.ts';
import { formatCount } from '../text/format.ts';
import { KINDS } from '../text/kinds.ts';
import { rankOf, totalOf, WORD } from '../text/statuses.ts';

const ROWS_PER_PAGE = 100;

type Addon = NonNullable<MatrixCellsQuery['addons']>['nodes'][number];
type Matrix = Awaited<ReturnType<typeof readMatrix>>;

interface Row {
  clusterName: string;
  addons: Map<string, Addon>;
  worstRank: number;
}

async function readMatrix(filter: HealthFilter, signal: AbortSignal) {
  const [{ addonSummaries }, { items, complete }] = await Promise.all([
    request(MatrixColumnsDocument, { filter }, signal),
    readPages(async (after) =>
      present((await request(MatrixCellsDocument, { filter, after }, signal)).addons),
    ),
  ]);
  // Where the columns do not all fit, those in trouble must be the ones in view.
  const columns = present(addonSummaries).toSorted(
    (a, b) => Number(isFailing(b)) - Number(isFailing(a)),
  );
  return { columns, rows: worstRowsFirst(items), complete };
}

function isFailing({ counts }: { counts: CountsFragment }): boolean {
  return counts.unhealthy + counts.degraded > 0;
}

function worstRowsFirst(addons: readonly Addon[]): Row[] {
  const rows = new Map<string, Row>();
  for (const addon of addons) {
    const { clusterName } = addon;
    const row = rows.get(clusterName) ?? { clusterName, addons: new Map(), worstRank: Infinity };
    row.addons.set(addon.name, addon);
    row.worstRank = Math.min(row.worstRank, rankOf(addon.health.status));
    rows.set(clusterName, row);
  }
  return [...rows.values()].toSorted((a, b) => a.worstRank - b.worstRank);
}

export function AddonMatrix({ params }: { params: URLSearchParams }) {
  const filter = { clusterSelector: params.get('clusterSelector') };
  const query = useQuery(filter, (signal) => readMatrix(filter, signal));
  return (
    <>
      <PageHead title="Addon matrix">
        <p>A failing column is one addon everywhere. A failing row is one cluster.</p>
      </PageHead>
      <Filters>
        <TextFilter param="q" label="Search" example="Cluster name" />
        <TextFilter param="clusterSelector" label="Cluster selector" example="env=prod" />
      </Filters>
      <Answer to={query}>{(matrix) => <MatrixPage matrix={matrix} params={params} />}</Answer>
    </>
  );
}

function MatrixPage({ matrix, params }: { matrix: Matrix; params: URLSearchParams }) {
  const search = (params.get('q') ?? '').trim().toLowerCase();
  const rows = matrix.rows.filter(({ clusterName }) => clusterName.toLowerCase().includes(search));
  const pages = Math.ceil(rows.length / ROWS_PER_PAGE);
  const page = Math.max(1, Math.min(pages, Number.parseInt(params.get('page') ?? '', 10) || 1));
  const start = (page - 1) * ROWS_PER_PAGE;
  const shown = rows.slice(start, start + ROWS_PER_PAGE);
  if (rows.length === 0) {
    return (
      <div class="panel">
        {params.size > 0 ? (
          <Empty title="Nothing matches these filters" />
        ) : (
          <Empty title="No addons to show">{KINDS.Addon.origin}</Empty>
        )}
      </div>
    );
  }
  return (
    <div class="panel">
      {!matrix.complete && (
        <p class="notice">Some clusters are left out. Narrow the matrix with a cluster selector.</p>
      )}
      <div class="matrix-frame">
        <MatrixTable columns={matrix.columns} rows={shown} />
      </div>
      {pages > 1 && (
        <div class="panel-foot">
          <span>
            Clusters {formatCount(start + 1)} to {formatCount(start + shown.length)} of{' '}
            {formatCount(rows.length)}, worst first
          </span>
          {page > 1 && <a href={hrefWith({ page: String(page - 1) })}>Previous page</a>}
          {page < pages && <a href={hrefWith({ page: String(page + 1) })}>Next page</a>}
        </div>
      )}
    </div>
  );
}

function MatrixTable({ columns, rows }: Pick<Matrix, 'columns' | 'rows'>) {
  const outdated = useContext(Outdated);
  return (
    <table class="matrix">
      <thead>
        <tr>
          <th scope="col">Cluster</th>
          {columns.map(({ name, counts }) => (
            <th key={name} scope="col">
              <a href={hrefTo('addons', { q: name })}>{name}</a>
              <CountBar counts={counts} />
              <small>
                {formatCount(counts.healthy)} of {formatCount(totalOf(counts))}{' '}
                {outdated && 'were '}healthy
              </small>
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {rows.map(({ clusterName, addons }) => (
          <tr key={clusterName}>
            <th scope="row">
              <a href={clusterHref(clusterName)}>{clusterName}</a>
            </th>
            {columns.map(({ name }) => (
              <td key={name}>
                <MatrixCell addon={addons.get(name)} />
              </td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}

function MatrixCell({ addon }: { addon: Addon | undefined }) {
  const outdated = useContext(Outdated);
  if (!addon)
    return (
      <small class="matrix-cell" title="Not seen on this cluster">
        –
      </small>
    );
  const { status, reason } = addon.health;
  return (
    <a class={`matrix-cell ${WORD[status]}`} href={subjectHref(addon.id)} title={reason}>
      <Glyph status={status} />
      {statusText(status, outdated)}
    </a>
  );
}
