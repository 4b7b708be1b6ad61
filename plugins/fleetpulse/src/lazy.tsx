import { Progress } from '@backstage/core-components';
import { lazy, Suspense, type ComponentType } from 'react';

/** Keeps a component's code out of the app's first download. */
function onDemand(load: () => Promise<ComponentType>): () => JSX.Element {
  const Component = lazy(async () => ({ default: await load() }));
  return () => (
    <Suspense fallback={<Progress />}>
      <Component />
    </Suspense>
  );
}

/** A summary of the present entity's health, for its overview. */
export const EntityFleetpulseCard = onDemand(
  async () => (await import('./components/EntityHealth')).EntityCard,
);

/** The present entity's health in full, for a tab. */
export const EntityFleetpulseContent = onDemand(
  async () => (await import('./components/EntityHealth')).EntityContent,
);

/** The fleet's incidents and clusters. It brings no page header. */
export const FleetpulsePage = onDemand(
  async () => (await import('./components/FleetPage')).FleetPage,
);
