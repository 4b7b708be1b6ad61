import { groupOf } from '../../model/ids.ts';
import { compareText } from '../../model/text.ts';
import type { ApiLookup, ApiResource, Discovery } from '../types.ts';
import { versionPartOf } from './documents.ts';

const byKind = new WeakMap<Discovery, Map<string, ApiResource[]>>();

export function lookUp(
  discovery: Discovery,
  group: string,
  kind: string,
  version: string | undefined,
): ApiLookup {
  const matches = ({ apiVersion }: { apiVersion: string }) =>
    groupOf(apiVersion) === group && (!version || versionPartOf(apiVersion) === version);
  const resource = indexOf(discovery).get(kind)?.find(matches);
  if (resource) return { state: 'served', resource };
  const failed = discovery.failed.find(matches);
  if (!failed) return { state: 'absent' };
  return { state: 'unknown', problem: { reason: failed.reason, message: failed.message } };
}

/** Each kind's resources, best version first. */
function indexOf(discovery: Discovery): Map<string, ApiResource[]> {
  let index = byKind.get(discovery);
  if (index) return index;
  const rank = ({ apiVersion }: ApiResource) => {
    const version = versionPartOf(apiVersion);
    const preferred = discovery.preferred.get(groupOf(apiVersion)) === version;
    return preferred ? Number.MAX_SAFE_INTEGER : maturityOf(version);
  };
  index = new Map();
  for (const resource of discovery.resources) {
    index.set(resource.kind, [...(index.get(resource.kind) ?? []), resource]);
  }
  for (const resources of index.values()) {
    resources.sort((a, b) => rank(b) - rank(a) || compareText(a.apiVersion, b.apiVersion));
  }
  byKind.set(discovery, index);
  return index;
}

/** Kubernetes' order: v2, v1, v2beta1, v1beta2, v1alpha1, then anything else. */
function maturityOf(version: string): number {
  const [, major, stage, minor = 0] = /^v(\d+)(?:(alpha|beta)(\d+))?$/.exec(version) ?? [];
  if (major === undefined) return 0;
  return (
    (['alpha', 'beta', undefined].indexOf(stage) + 1) * 1e8 + Number(major) * 1e4 + Number(minor)
  );
}
