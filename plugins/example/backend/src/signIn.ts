import { createBackendModule } from '@backstage/backend-plugin-api';
import {
  authProvidersExtensionPoint,
  createProxyAuthenticator,
  createProxyAuthProviderFactory,
} from '@backstage/plugin-auth-node';

/**
 * Signs in whichever catalog user a header names, with no proof. Never deploy it: it is here so
 * that tests can act as several users, with real Backstage tokens.
 */
export const exampleSignIn = createBackendModule({
  pluginId: 'auth',
  moduleId: 'example',
  register(env) {
    env.registerInit({
      deps: { providers: authProvidersExtensionPoint },
      async init({ providers }) {
        providers.registerProvider({
          providerId: 'example',
          factory: createProxyAuthProviderFactory({
            authenticator: createProxyAuthenticator({
              initialize: () => undefined,
              defaultProfileTransform: async () => ({ profile: {} }),
              authenticate: async ({ req }) => ({
                result: req.header('x-example-user') ?? 'viewer',
              }),
            }),
            signInResolver: ({ result: name }, context) =>
              context.signInWithCatalogUser({ entityRef: { name } }),
          }),
        });
      },
    });
  },
});
