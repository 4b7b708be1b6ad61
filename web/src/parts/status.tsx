import { createContext, type ComponentChild } from 'preact';
import { useContext } from 'preact/hooks';
import type { CountsFragment, HealthStatus, VerdictFragment } from '../api/generated.ts';
import { capitalized, formatCount } from '../text/format.ts';
import { STATUSES, WORD } from '../text/statuses.ts';

/** True inside anything that shows an answer which may no longer hold. */
export const Outdated = createContext(false);

/** Each status has an outline of its own, so it reads without colour. */
const SHAPES: Record<HealthStatus, () => ComponentChild> = {
  UNHEALTHY: () => (
    <>
      <path class="solid" d="M5 .8h6L15.2 5v6L11 15.2H5L.8 11V5z" />
      <path class="cut" d="m5.5 5.5 5 5m0-5-5 5" />
    </>
  ),
  DEGRADED: () => (
    <>
      <path
        class="solid"
        d="M6.9 1.4a1.25 1.25 0 0 1 2.2 0l6.5 11.7a1.25 1.25 0 0 1-1.1 1.9h-13a1.25 1.25 0 0 1-1.1-1.9z"
      />
      <path class="cut" d="M8 5.7v3.5M8 12v.1" />
    </>
  ),
  UNKNOWN: () => (
    <>
      <circle class="line" cx="8" cy="8" r="6.7" stroke-dasharray="1.9 2.78" />
      <path class="line" d="M6.2 6.4a1.8 1.8 0 1 1 2.7 1.5c-.6.4-.9.6-.9 1.2M8 11.3v.1" />
    </>
  ),
  PROGRESSING: () => (
    <>
      <circle class="line" cx="8" cy="8" r="6.5" />
      <path class="solid" d="M8 3.8a4.2 4.2 0 0 1 0 8.4z" />
    </>
  ),
  HEALTHY: () => (
    <>
      <circle class="solid" cx="8" cy="8" r="7" />
      <path class="cut" d="m5 8.3 2.1 2.1L11 6" />
    </>
  ),
  SUSPENDED: () => <path class="solid" d="M3.8 2.5h3v11h-3zm5.4 0h3v11h-3z" />,
};

/** Decorative: whoever draws one also gives the word. */
export function Glyph({ status }: { status: HealthStatus }) {
  // Old bad news is still worth a look. Old good news is worth nothing.
  const shown = useContext(Outdated) && status === 'HEALTHY' ? 'UNKNOWN' : status;
  return (
    <svg class={`glyph ${WORD[shown]}`} viewBox="0 0 16 16" aria-hidden="true">
      {SHAPES[shown]()}
    </svg>
  );
}

export function statusText(status: HealthStatus, outdated: boolean): string {
  return outdated ? `Was ${WORD[status]}` : capitalized(WORD[status]);
}

export function Status({ status }: { status: HealthStatus }) {
  return (
    <span class={`status ${WORD[status]}`}>
      <Glyph status={status} />
      {statusText(status, useContext(Outdated))}
    </span>
  );
}

/** What qualifies a status. */
export function Marks({ health }: { health: VerdictFragment }) {
  const { stale, lastKnownStatus, flapping, progressing, status } = health;
  return (
    <>
      {stale && <span class="tag">Stale{lastKnownStatus && `, was ${WORD[lastKnownStatus]}`}</span>}
      {flapping && (
        <span class="tag warning" title="It failed at least three times in the last 15 minutes">
          Flapping
        </span>
      )}
      {progressing && !stale && status !== 'PROGRESSING' && <span class="tag">Rolling out</span>}
    </>
  );
}

function occurring(counts: CountsFragment): HealthStatus[] {
  return STATUSES.filter((status) => counts[WORD[status]] > 0);
}

/** Decorative: it stands beside a Tally. */
export function CountBar({ counts }: { counts: CountsFragment }) {
  return (
    <div class="count-bar" aria-hidden="true">
      {occurring(counts).map((status) => (
        <span key={status} class={WORD[status]} style={{ flexGrow: counts[WORD[status]] }} />
      ))}
    </div>
  );
}

interface TallyProps {
  counts: CountsFragment;
  hrefOf?: (status: HealthStatus) => string;
}

export function Tally({ counts, hrefOf }: TallyProps) {
  const outdated = useContext(Outdated);
  const Item = hrefOf ? 'a' : 'span';
  return (
    <ul class="tally">
      {occurring(counts).map((status) => {
        const count = counts[WORD[status]];
        return (
          <li key={status}>
            <Item href={hrefOf?.(status)}>
              <Glyph status={status} />
              <b>{formatCount(count)}</b> {outdated && (count === 1 ? 'was ' : 'were ')}
              {WORD[status]}
            </Item>
          </li>
        );
      })}
    </ul>
  );
}
