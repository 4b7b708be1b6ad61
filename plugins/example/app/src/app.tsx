import { ProxiedSignInPage } from '@backstage/core-components';
import { createApp } from '@backstage/frontend-defaults';
import { createFrontendModule } from '@backstage/frontend-plugin-api';
import { SignInPageBlueprint } from '@backstage/plugin-app-react';
import catalogPlugin from '@backstage/plugin-catalog/alpha';
import fleetpulsePlugin from 'backstage-plugin-fleetpulse';

const signIn = createFrontendModule({
  pluginId: 'app',
  extensions: [
    SignInPageBlueprint.make({
      params: {
        loader: async () => (props) => <ProxiedSignInPage {...props} provider="example" />,
      },
    }),
  ],
});

export const app = createApp({ features: [signIn, catalogPlugin, fleetpulsePlugin] }).createRoot();
