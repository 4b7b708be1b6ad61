import { getCompoundEntityRef, type Entity } from '@backstage/catalog-model';
import { discoveryApiRef, fetchApiRef, useApi } from '@backstage/frontend-plugin-api';
import { useCallback } from 'react';

/** Calls the Fleetpulse backend plugin as the signed-in user. */
export function useBackend(): (path: string, init: RequestInit) => Promise<Response> {
  const discovery = useApi(discoveryApiRef);
  const fetchApi = useApi(fetchApiRef);
  return useCallback(
    async (path, init) =>
      fetchApi.fetch(`${await discovery.getBaseUrl('fleetpulse')}${path}`, init),
    [discovery, fetchApi],
  );
}

export function entityPath(entity: Entity): string {
  const { kind, namespace, name } = getCompoundEntityRef(entity);
  return `/entities/${[kind, namespace, name].map(encodeURIComponent).join('/')}`;
}
