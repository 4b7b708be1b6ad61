import {
  coreServices,
  createBackendModule,
  readSchedulerServiceTaskScheduleDefinitionFromConfig,
} from '@backstage/backend-plugin-api';
import { catalogProcessingExtensionPoint } from '@backstage/plugin-catalog-node';
import { GatewayClient } from 'backstage-plugin-fleetpulse-node';
import { ClusterProvider } from './ClusterProvider';

const DEFAULT_SCHEDULE = { frequency: { minutes: 1 }, timeout: { minutes: 5 } };

/** Provides each cluster as a Resource of type `kubernetes-cluster`. */
export const catalogModuleFleetpulse = createBackendModule({
  pluginId: 'catalog',
  moduleId: 'fleetpulse',
  register(env) {
    env.registerInit({
      deps: {
        catalog: catalogProcessingExtensionPoint,
        config: coreServices.rootConfig,
        logger: coreServices.logger,
        scheduler: coreServices.scheduler,
      },
      async init({ catalog, config, logger, scheduler }) {
        const own = config.getOptionalConfig('catalog.providers.fleetpulse');
        const schedule = own?.getOptionalConfig('schedule');
        catalog.addEntityProvider(
          new ClusterProvider({
            gateway: GatewayClient.fromConfig(config),
            logger,
            ownership: {
              defaultOwner: own?.getOptionalString('defaultOwner') ?? 'unknown',
              ownerLabel: own?.getOptionalString('ownerLabel') ?? 'owner',
            },
            taskRunner: scheduler.createScheduledTaskRunner(
              schedule
                ? readSchedulerServiceTaskScheduleDefinitionFromConfig(schedule)
                : DEFAULT_SCHEDULE,
            ),
          }),
        );
      },
    });
  },
});
