import type { FleetEvent } from '../../fleet/fleet.ts';
import type { Resolvers } from '../generated/resolvers.ts';
import { resolveLabels } from './health.ts';

export const logResolvers = {
  HealthTransition: {
    id: (transition) => `transition:${transition.seq}`,
    at: (transition) => transition.atMs,
    labels: resolveLabels,
    subject: (transition, _args, { view }) => view.subject(transition.subjectId),
  },
  FreshnessChange: { at: (change) => change.atMs },
} satisfies Resolvers;

/** The stream itself is opened in subscriptions.ts, which executes each event as the root value. */
export const subscriptionResolvers = {
  Subscription: { healthTransitioned: (event: FleetEvent) => event },
};
