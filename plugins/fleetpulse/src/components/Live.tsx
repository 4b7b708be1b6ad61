import { Alert, Flex, Skeleton } from '@backstage/ui';
import { VIEW_LIFETIME_MS, type Problem, type View } from 'backstage-plugin-fleetpulse-common';
import { createContext, useContext, useEffect, useReducer, type ReactNode } from 'react';
import type { LiveView } from '../live/useLiveView';
import { formatAge, formatNames } from '../model/format';

/** Apart, so that each second redraws only the ages. */
const GatewayNowMs = createContext(0);
const IsCurrent = createContext(false);

const PROBLEM_TITLES: Record<string, string> = {
  AuthenticationError: 'Sign in to see this',
  InputError: 'Fleetpulse cannot use these annotations',
  NotAllowedError: 'You may not see this',
  NotFoundError: 'Nothing was found',
};

/** False once the view on screen no longer tells of the present. Nothing may then look healthy. */
export function useIsCurrent(): boolean {
  return useContext(IsCurrent);
}

/** Measured on the gateway's clock, so a browser's wrong time does not show. */
export function Age({ of }: { of: string | null }) {
  const nowMs = useContext(GatewayNowMs);
  if (of === null) return <>never</>;
  return (
    <time dateTime={of} title={new Date(of).toLocaleString()}>
      {formatAge(nowMs - Date.parse(of))}
    </time>
  );
}

/** Shows the loading and failure states, and gives its children their sense of time. */
export function Live<V extends View>(props: {
  state: LiveView<V>;
  children: (view: V) => ReactNode;
}) {
  const { last, problem } = props.state;
  if (last) {
    return (
      <Aging last={last} problem={problem}>
        {props.children(last.view)}
      </Aging>
    );
  }
  if (problem) return <ProblemAlert problem={problem} />;
  return (
    <Flex direction="column" gap="2" role="progressbar" aria-label="Loading health">
      <Skeleton width="40%" height={28} />
      <Skeleton width="100%" height={64} />
    </Flex>
  );
}

function Aging(props: {
  last: NonNullable<LiveView<View>['last']>;
  problem: Problem | undefined;
  children: ReactNode;
}) {
  const { last, problem, children } = props;
  const [, tick] = useReducer((ticks: number) => ticks + 1, 0);
  useEffect(() => {
    const timer = setInterval(tick, 1000);
    return () => clearInterval(timer);
  }, []);

  const ageMs = Date.now() - last.readAtMs;
  const current = !problem && ageMs < VIEW_LIFETIME_MS;
  const { now, simulated } = last.view.fleetGateway;
  const lastRead = `What follows was last read ${formatAge(ageMs)}.`;
  return (
    <GatewayNowMs.Provider value={Date.parse(now) + ageMs}>
      <IsCurrent.Provider value={current}>
        <Flex direction="column" gap="4">
          {problem && <ProblemAlert problem={problem} note={lastRead} />}
          {!problem && !current && <Alert icon title="Reconnecting" description={lastRead} />}
          {current && !last.live && (
            <Alert icon title="Live updates are interrupted. Changes may show a little late." />
          )}
          {current && <GatewayTrouble view={last.view} />}
          {simulated && <Alert icon title="These clusters are simulated." />}
          {children}
        </Flex>
      </IsCurrent.Provider>
    </GatewayNowMs.Provider>
  );
}

/** What no verdict in the view can tell: a region that never answered has left none behind. */
function GatewayTrouble({ view }: { view: View }) {
  // The backend is upgraded apart from the app, and an older one sends neither.
  const { storeAvailable = true, regions = [] } = view.fleetGateway;
  const lost = regions.filter(({ connected }) => !connected).map(({ name }) => name);
  const oneKnownCluster = view.type === 'cluster' && view.cluster !== null;
  return (
    <>
      {!storeAvailable && (
        <Alert
          icon
          status="warning"
          title="The gateway cannot reach its store"
          description="No change can be recorded, so verdicts are turning stale."
        />
      )}
      {lost.length > 0 && !oneKnownCluster && (
        <Alert
          icon
          status="warning"
          title={`Regions out of sight: ${formatNames(lost)}`}
          description="What runs there may be missing here."
        />
      )}
    </>
  );
}

function ProblemAlert({ problem, note }: { problem: Problem; note?: string }) {
  return (
    <Alert
      icon
      role="alert"
      status="warning"
      title={PROBLEM_TITLES[problem.name] ?? 'Health is unavailable'}
      description={
        <>
          {problem.message} <span aria-live="off">{note}</span>
        </>
      }
    />
  );
}
