import { KubeError } from './errors.ts';
import type { ApiResource } from './types.ts';

export interface PathParts {
  /** Ignored for a cluster-scoped resource. */
  namespace?: string;
  name?: string;
  subresource?: string;
}

export function resourcePath(
  resource: Pick<ApiResource, 'apiVersion' | 'name' | 'namespaced'>,
  { namespace, name, subresource }: PathParts = {},
): string {
  const scope = resource.namespaced && namespace ? ['namespaces', namespace] : [];
  const segments = [...scope, resource.name, name, subresource].filter((s) => s !== undefined);
  return `${groupVersionPath(resource.apiVersion)}/${segments.map(escapeSegment).join('/')}`;
}

export function groupVersionPath(apiVersion: string): string {
  const root = apiVersion.includes('/') ? '/apis' : '/api';
  return `${root}/${apiVersion.split('/').map(escapeSegment).join('/')}`;
}

function escapeSegment(segment: string): string {
  // Servers decode and clean a path before routing it, so escaping would not contain these.
  if (segment === '' || segment === '.' || segment === '..' || segment.includes('/')) {
    throw new KubeError('RequestFailed', `${JSON.stringify(segment)} is not a Kubernetes name`);
  }
  return encodeURIComponent(segment);
}

export function objectKey(namespace: string | undefined, name: string): string {
  // Joined into one flat string: a concatenation costs an extra node for each cached object.
  return namespace ? [namespace, name].join('/') : name;
}

export function splitKey(key: string): { namespace?: string; name: string } {
  const slash = key.indexOf('/');
  return slash < 0 ? { name: key } : { namespace: key.slice(0, slash), name: key.slice(slash + 1) };
}
