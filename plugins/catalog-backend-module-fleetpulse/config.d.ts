import type { SchedulerServiceTaskScheduleDefinitionConfig } from '@backstage/backend-plugin-api';

export interface Config {
  catalog?: {
    providers?: {
      fleetpulse?: {
        /** The owner of a cluster that names none. The default is `unknown`. */
        defaultOwner?: string;
        /** The cluster label whose value is its owning group. The default is `owner`. */
        ownerLabel?: string;
        /** When to list the clusters. The default is every minute. */
        schedule?: SchedulerServiceTaskScheduleDefinitionConfig;
      };
    };
  };
}
