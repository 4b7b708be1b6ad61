import { CATALOG_FILTER_EXISTS } from '@backstage/catalog-client';
import { useApi } from '@backstage/frontend-plugin-api';
import { catalogApiRef } from '@backstage/plugin-catalog-react';
import {
  CLUSTER_RESOURCE_TYPE,
  KUBERNETES_ID,
  KUBERNETES_LABEL_SELECTOR,
} from 'backstage-plugin-fleetpulse-common';
import { useEffect, useState } from 'react';
import { CatalogIndex } from '../model/CatalogIndex';

const EMPTY = new CatalogIndex([]);

/** Asks the catalog once, as the user. Health never waits for it: the index starts empty. */
export function useCatalogIndex(): { index: CatalogIndex; failed: boolean } {
  const catalog = useApi(catalogApiRef);
  const [state, setState] = useState({ index: EMPTY, failed: false });
  useEffect(() => {
    catalog
      .getEntities({
        filter: [
          { kind: 'Resource', 'spec.type': CLUSTER_RESOURCE_TYPE },
          { [`metadata.annotations.${KUBERNETES_ID}`]: CATALOG_FILTER_EXISTS },
          { [`metadata.annotations.${KUBERNETES_LABEL_SELECTOR}`]: CATALOG_FILTER_EXISTS },
        ],
        fields: [
          'kind',
          'metadata.name',
          'metadata.namespace',
          'metadata.title',
          'metadata.annotations',
          'spec.type',
          'relations',
        ],
      })
      .then(
        ({ items }) => setState({ index: new CatalogIndex(items), failed: false }),
        () => setState({ index: EMPTY, failed: true }),
      );
  }, [catalog]);
  return state;
}
