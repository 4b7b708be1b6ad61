import { createApp } from '@backstage/app-defaults';
import { AppRouter, FlatRoutes } from '@backstage/core-app-api';
import { ProxiedSignInPage } from '@backstage/core-components';
import { CatalogEntityPage, CatalogIndexPage, EntityLayout } from '@backstage/plugin-catalog';
import {
  EntityFleetpulseCard,
  EntityFleetpulseContent,
  FleetpulsePage,
  isFleetpulseAvailable,
} from 'backstage-plugin-fleetpulse';
import { Route } from 'react-router-dom';

const App = createApp({
  components: { SignInPage: (props) => <ProxiedSignInPage {...props} provider="example" /> },
}).createRoot(
  <AppRouter>
    <FlatRoutes>
      <Route path="/catalog" element={<CatalogIndexPage />} />
      <Route path="/catalog/:namespace/:kind/:name" element={<CatalogEntityPage />}>
        <EntityLayout>
          <EntityLayout.Route path="/" title="Legacy overview">
            <EntityFleetpulseCard />
          </EntityLayout.Route>
          <EntityLayout.Route path="/health" title="Health" if={isFleetpulseAvailable}>
            <EntityFleetpulseContent />
          </EntityLayout.Route>
        </EntityLayout>
      </Route>
      <Route path="/fleetpulse" element={<FleetpulsePage />} />
    </FlatRoutes>
  </AppRouter>,
);

export const app = <App />;
