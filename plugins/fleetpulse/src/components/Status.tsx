import type {
  CountsFragment,
  DiagnosisFragment,
  HealthStatus,
  VerdictFragment,
} from 'backstage-plugin-fleetpulse-common';
import { plural, statusLabel } from '../model/format';
import { tally } from '../model/status';
import { useIsCurrent } from './Live';
import { Aside } from './layout';
import styles from './styles.module.css';

/** The only place where a status gets a colour, so that an outdated one cannot get its own. */
export function Badge({ status, large }: { status: HealthStatus; large?: boolean }) {
  const shown = useIsCurrent() ? status : 'UNKNOWN';
  return (
    <span
      className={styles.badge}
      data-status={shown}
      data-large={large}
      role={large ? 'status' : undefined}
    >
      {statusLabel(shown)}
    </span>
  );
}

/** A badge, with what qualifies it. */
export function Status({ health }: { health: VerdictFragment }) {
  const outdated = !useIsCurrent() || health.stale;
  const lastKnown = health.stale ? health.lastKnownStatus : health.status;
  return (
    <>
      <Badge status={health.status} />
      {outdated && <Aside>{lastKnown ? `was ${lastKnown.toLowerCase()}` : 'stale'}</Aside>}
      {health.flapping && <Aside>flapping</Aside>}
    </>
  );
}

export function Counts({ counts }: { counts: CountsFragment }) {
  const text = tally(counts)
    .map(({ status, count }) => `${count} ${status.toLowerCase()}`)
    .join(', ');
  return <>{useIsCurrent() ? text : `${text}, when last read`}</>;
}

/** The verdict in words, then the causes that say more than it does. */
export function Causes({ health }: { health: VerdictFragment | DiagnosisFragment }) {
  const { causes = [], causeCount = 0 } = 'causes' in health ? health : {};
  const further = causes.filter(({ message }) => !health.message.includes(message));
  return (
    <>
      {[health, ...further].map(({ reason, message }, index) => (
        <div key={index}>
          {health.status !== 'HEALTHY' && <strong>{reason}: </strong>}
          {message}
        </div>
      ))}
      {causeCount > causes.length && (
        <Aside>and {plural(causeCount - causes.length, 'more cause')}</Aside>
      )}
    </>
  );
}
