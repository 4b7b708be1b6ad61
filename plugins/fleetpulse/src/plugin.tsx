import {
  createFrontendPlugin,
  createRouteRef,
  PageBlueprint,
} from '@backstage/frontend-plugin-api';
import { EntityCardBlueprint, EntityContentBlueprint } from '@backstage/plugin-catalog-react/alpha';
import { RiPulseLine } from '@remixicon/react';
import { isFleetpulseAvailable } from 'backstage-plugin-fleetpulse-common';
import { EntityFleetpulseCard, EntityFleetpulseContent, FleetpulsePage } from './lazy';

const rootRouteRef = createRouteRef();

export const fleetpulsePlugin = createFrontendPlugin({
  pluginId: 'fleetpulse',
  title: 'Fleet health',
  icon: <RiPulseLine />,
  info: { packageJson: () => import('../package.json') },
  routes: { root: rootRouteRef },
  extensions: [
    EntityCardBlueprint.make({
      params: {
        type: 'content',
        filter: isFleetpulseAvailable,
        loader: async () => <EntityFleetpulseCard />,
      },
    }),
    EntityContentBlueprint.make({
      params: {
        path: '/health',
        title: 'Health',
        // A service without annotations gets the tab too, which then says what to add.
        filter: (entity) =>
          isFleetpulseAvailable(entity) ||
          (entity.kind.toLowerCase() === 'component' && entity.spec?.type === 'service'),
        loader: async () => <EntityFleetpulseContent />,
      },
    }),
    PageBlueprint.make({
      params: {
        path: '/fleetpulse',
        routeRef: rootRouteRef,
        loader: async () => <FleetpulsePage />,
      },
    }),
  ],
});
