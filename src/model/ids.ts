/** Ids derive from kind, cluster, namespace and name, so they survive restarts. */

function idOf(prefix: string, ...parts: string[]): string {
  // Only the separator and the escape itself are escaped, so that ids stay readable.
  const escaped = parts.map((part) => part.replaceAll('%', '%25').replaceAll('/', '%2F'));
  return `${prefix}:${escaped.join('/')}`;
}

/** What follows an id's prefix, as it was before it was escaped. */
export function partsOfId(id: string): string[] {
  const escaped = id.slice(id.indexOf(':') + 1).split('/');
  return escaped.map((part) => part.replaceAll('%2F', '/').replaceAll('%25', '%'));
}

/** The API group of an `apiVersion`; `''` for the core group. */
export function groupOf(apiVersion: string): string {
  return apiVersion.slice(0, Math.max(0, apiVersion.indexOf('/')));
}

export function clusterId(name: string): string {
  return idOf('cluster', name);
}

export function addonId(clusterName: string, name: string): string {
  return idOf('addon', clusterName, name);
}

export function managedResourceId(clusterName: string, namespace: string, name: string): string {
  return idOf('managedresource', clusterName, namespace, name);
}

export function oamScopeId(clusterName: string, namespace: string, name: string): string {
  return idOf('healthscope', clusterName, namespace, name);
}

export function selectorScopeId(name: string): string {
  return idOf('scope', name);
}

/** The version is left out: an object stays itself when its API moves to a new one. */
export function workloadId(object: {
  clusterName: string;
  apiVersion: string;
  kind: string;
  namespace?: string;
  name: string;
}): string {
  const group = groupOf(object.apiVersion);
  const type = group === '' ? object.kind : `${object.kind}.${group}`;
  return idOf('workload', object.clusterName, object.namespace ?? '', type, object.name);
}

/** The cluster that an id names. Undefined for a scope that spans clusters. */
export function clusterNameOfId(id: string): string | undefined {
  return id.startsWith('scope:') ? undefined : partsOfId(id)[0];
}
