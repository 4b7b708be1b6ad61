/** Turns the two forms of discovery document into one. */

import { asObject, asObjects, asString, type JsonObject } from '../../model/json.ts';
import type { Problem } from '../../model/verdict.ts';
import type { ApiResource } from '../types.ts';

export interface GroupVersion {
  apiVersion: string;
  preferred: boolean;
  resources: readonly ApiResource[];
  /** Why its resources are not known. */
  problem?: Problem;
}

export function versionPartOf(apiVersion: string): string {
  return apiVersion.slice(apiVersion.indexOf('/') + 1);
}

function canWatch(verbs: unknown): boolean {
  return Array.isArray(verbs) && verbs.includes('watch');
}

/** An APIGroupDiscoveryList, which gives each group's versions in order of preference. */
export function parseAggregated(document: JsonObject): GroupVersion[] {
  return asObjects(document.items).flatMap((item) => {
    const group = asString(asObject(item.metadata).name);
    return asObjects(item.versions).map((entry, index) => {
      const version = asString(entry.version) ?? '';
      const apiVersion = group ? `${group}/${version}` : version;
      const head = { apiVersion, preferred: index === 0 };
      if (entry.freshness !== 'Stale') {
        return { ...head, resources: aggregatedResources(apiVersion, entry) };
      }
      const message = `The server behind ${apiVersion} does not answer discovery`;
      return { ...head, resources: [], problem: { reason: 'RequestFailed', message } };
    });
  });
}

function aggregatedResources(apiVersion: string, entry: JsonObject): ApiResource[] {
  return asObjects(entry.resources).flatMap((resource) => {
    const name = asString(resource.resource);
    const kind = asString(asObject(resource.responseKind).kind);
    if (!name || !kind) return [];
    return {
      apiVersion,
      kind,
      name,
      namespaced: resource.scope === 'Namespaced',
      hasStatus: asObjects(resource.subresources).some((sub) => sub.subresource === 'status'),
      watchable: canWatch(resource.verbs),
    };
  });
}

/** An APIVersions or an APIGroupList: versions whose resources have still to be asked for. */
export function parseLegacyRoot(document: JsonObject): GroupVersion[] | undefined {
  if (Array.isArray(document.versions)) {
    return document.versions
      .filter((version) => typeof version === 'string')
      .map((apiVersion, index) => ({ apiVersion, preferred: index === 0, resources: [] }));
  }
  if (!Array.isArray(document.groups) && document.kind !== 'APIGroupList') return undefined;
  return asObjects(document.groups).flatMap((group) => {
    const versions = asObjects(group.versions).flatMap((v) => asString(v.groupVersion) ?? []);
    const best = asString(asObject(group.preferredVersion).groupVersion) ?? versions[0];
    return versions.map((apiVersion) => ({
      apiVersion,
      preferred: apiVersion === best,
      resources: [],
    }));
  });
}

/** An APIResourceList. */
export function parseLegacyResources(
  apiVersion: string,
  document: JsonObject,
): ApiResource[] | undefined {
  if (!Array.isArray(document.resources) && document.kind !== 'APIResourceList') return undefined;
  const entries = asObjects(document.resources);
  const names = new Set(entries.map((entry) => entry.name));
  return entries.flatMap((entry) => {
    const name = asString(entry.name);
    const kind = asString(entry.kind);
    if (!name || !kind || name.includes('/')) return [];
    return {
      apiVersion,
      kind,
      name,
      namespaced: entry.namespaced === true,
      hasStatus: names.has(`${name}/status`),
      watchable: canWatch(entry.verbs),
    };
  });
}
