import { request } from '../../api/client.ts';
import { TimelineDocument, type TimelineQuery } from '../../api/generated.ts';
import { useQuery } from '../../live/query.ts';
import { ChoiceFilter } from '../../parts/filters.tsx';
import { Answer, Panel } from '../../parts/layout.tsx';
import { Time } from '../../parts/time.tsx';
import { capitalized, formatDuration, formatShare, formatTime } from '../../text/format.ts';
import { STATUSES, WORD } from '../../text/statuses.ts';

const DAY_SECONDS = 86_400;
const WINDOWS = [
  { name: '5m', text: 'Last 5 minutes', seconds: 300 },
  { name: '15m', text: 'Last 15 minutes', seconds: 900 },
  { name: '1h', text: 'Last hour', seconds: 3600 },
  { name: '6h', text: 'Last 6 hours', seconds: 21_600 },
  { name: '24h', text: 'Last 24 hours', seconds: DAY_SECONDS },
  { name: '7d', text: 'Last 7 days', seconds: 7 * DAY_SECONDS },
];
const OPTIONS = [
  ['', 'Automatic'] as const,
  ...WINDOWS.map(({ name, text }) => [name, text] as const),
];

type History = NonNullable<NonNullable<TimelineQuery['healthSubject']>['timeline']>;
type Segment = History['segments'][number];

/** Without a chosen window, reads a day, or the shortest window that holds all that was observed. */
async function readHistory(id: string, chosenSeconds: number | undefined, signal: AbortSignal) {
  const read = async (windowSeconds: number) =>
    (await request(TimelineDocument, { id, windowSeconds }, signal)).healthSubject?.timeline;
  if (chosenSeconds !== undefined) return read(chosenSeconds);
  const day = await read(DAY_SECONDS);
  const first = day?.segments.find(({ observed }) => observed);
  if (!day || !first) return day;
  const knownMs = lengthMs({ from: first.from, to: day.to });
  const fit = WINDOWS.find(({ seconds }) => seconds * 1000 >= knownMs);
  return fit && fit.seconds < DAY_SECONDS ? read(fit.seconds) : day;
}

export function Timeline({ id, window }: { id: string; window: string | null }) {
  const seconds = WINDOWS.find(({ name }) => name === window)?.seconds;
  const query = useQuery([id, seconds], (signal) => readHistory(id, seconds, signal));
  return (
    <Panel
      title="Timeline"
      aside={<ChoiceFilter param="window" label="Window" options={OPTIONS} />}
    >
      <Answer to={query}>{(history) => history && <Chart history={history} />}</Answer>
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
          name={`Availability over ${formatDuration(lengthMs(history))}`}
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
