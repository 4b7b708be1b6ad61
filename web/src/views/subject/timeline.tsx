import { request } from '../../api/client.ts';
import { TimelineDocument, type TimelineQuery } from '../../api/generated.ts';
import { useQuery } from '../../live/query.ts';
import { ChoiceFilter } from '../../parts/filters.tsx';
import { Answer, Panel } from '../../parts/layout.tsx';
import { Time } from '../../parts/time.tsx';
import { capitalized, formatDuration, formatShare, formatTime } from '../../text/format.ts';
import { STATUSES, WORD } from '../../text/statuses.ts';

const DEFAULT_WINDOW = { name: '1h', text: 'Last hour', seconds: 3600 };
const WINDOWS = [
  { name: '15m', text: 'Last 15 minutes', seconds: 900 },
  DEFAULT_WINDOW,
  { name: '24h', text: 'Last 24 hours', seconds: 86_400 },
  { name: '7d', text: 'Last 7 days', seconds: 604_800 },
];

type History = NonNullable<NonNullable<TimelineQuery['healthSubject']>['timeline']>;
type Segment = History['segments'][number];

export function Timeline({ id, window }: { id: string; window: string | null }) {
  const { seconds } = WINDOWS.find(({ name }) => name === window) ?? DEFAULT_WINDOW;
  const variables = { id, windowSeconds: seconds };
  const query = useQuery(variables, (signal) => request(TimelineDocument, variables, signal));
  const chooser = (
    <ChoiceFilter
      param="window"
      label="Window"
      fallback={DEFAULT_WINDOW.name}
      options={WINDOWS.map(({ name, text }) => [name, text] as const)}
    />
  );
  return (
    <Panel title="Timeline" aside={chooser}>
      <Answer to={query}>
        {({ healthSubject }) =>
          healthSubject?.timeline && <Chart history={healthSubject.timeline} />
        }
      </Answer>
    </Panel>
  );
}

const lengthMs = ({ from, to }: { from: string; to: string }) => Date.parse(to) - Date.parse(from);
const lookOf = ({ observed, status }: Segment) => (observed ? WORD[status] : 'unobserved');

function Chart({ history }: { history: History }) {
  const { segments, availability } = history;
  const totals = [...STATUSES.map((status) => WORD[status]), 'unobserved']
    .map((look) => {
      const own = segments.filter((segment) => lookOf(segment) === look);
      return { look, totalMs: own.reduce((sum, segment) => sum + lengthMs(segment), 0) };
    })
    .filter(({ totalMs }) => totalMs > 0);
  const describe = (segment: Segment) =>
    `${capitalized(lookOf(segment))} (${segment.reason}) for ${formatDuration(lengthMs(segment))}` +
    ` from ${formatTime(Date.parse(segment.from), Date.parse(history.to))}`;
  return (
    <div class="timeline">
      <dl class="figures">
        <Figure
          name="Availability"
          value={availability === null ? 'None' : formatShare(availability)}
        />
        <Figure name="Up" value={formatDuration(history.upSeconds * 1000)} />
        <Figure name="Down" value={formatDuration(history.downSeconds * 1000)} />
        <Figure name="Unknown" value={formatDuration(history.unknownSeconds * 1000)} />
      </dl>
      <div class="track" aria-hidden="true">
        {segments.map((segment, index) => (
          <span
            key={index}
            class={`stretch ${lookOf(segment)}`}
            style={{ flexGrow: lengthMs(segment) }}
            title={describe(segment)}
          />
        ))}
      </div>
      <div class="axis">
        <Time at={history.from} />
        <Time at={history.to} />
      </div>
      <ul class="tally">
        {totals.map(({ look, totalMs }) => (
          <li key={look} class="key">
            <i class={`stretch ${look}`} />
            {capitalized(look)} <b>{formatDuration(totalMs)}</b>
          </li>
        ))}
      </ul>
      {history.unknownSeconds > 0 && <small>Time unobserved counts as unknown, never as up.</small>}
      {history.truncated && <small>Only the newest 1,000 changes were read.</small>}
    </div>
  );
}

function Figure({ name, value }: { name: string; value: string }) {
  return (
    <div>
      <dt>{name}</dt>
      <dd>{value}</dd>
    </div>
  );
}
