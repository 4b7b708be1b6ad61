import { coreServices, createBackendPlugin } from '@backstage/backend-plugin-api';
import { catalogServiceRef } from '@backstage/plugin-catalog-node';
import { fleetpulsePermissions } from 'backstage-plugin-fleetpulse-common';
import { GatewayClient } from 'backstage-plugin-fleetpulse-node';
import { Access } from './Access';
import { Feeds } from './Feeds';
import { createRouter } from './router';

/** Serves fixed operations on a Fleetpulse gateway. Every route needs Backstage credentials. */
export const fleetpulsePlugin = createBackendPlugin({
  pluginId: 'fleetpulse',
  register(env) {
    env.registerInit({
      deps: {
        auditor: coreServices.auditor,
        catalog: catalogServiceRef,
        config: coreServices.rootConfig,
        httpAuth: coreServices.httpAuth,
        httpRouter: coreServices.httpRouter,
        lifecycle: coreServices.rootLifecycle,
        logger: coreServices.logger,
        permissions: coreServices.permissions,
        registry: coreServices.permissionsRegistry,
      },
      async init({ auditor, config, httpRouter, lifecycle, logger, registry, ...services }) {
        const gateway = GatewayClient.fromConfig(config);
        const feeds = new Feeds(logger);
        registry.addPermissions(fleetpulsePermissions);
        httpRouter.use(createRouter({ access: new Access(services), auditor, feeds, gateway }));
        // The HTTP server cannot stop while streams are open.
        lifecycle.addBeforeShutdownHook(() => feeds.close());
      },
    });
  },
});
