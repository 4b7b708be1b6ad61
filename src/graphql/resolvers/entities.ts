import type { FleetView } from '../../fleet/fleet.ts';
import { addonId, clusterId, managedResourceId } from '../../model/ids.ts';
import { asObject, type JsonObject } from '../../model/json.ts';
import type { Subject } from '../../model/subject.ts';
import type { Context } from '../context.ts';
import { apiError } from '../errors.ts';
import { typeNameOf } from './subjects.ts';

/** The id that one of the schema's `@key`s leads to. */
function idOf({ __typename, id, clusterName, namespace, name }: JsonObject): string | undefined {
  if (typeof id === 'string') return id;
  if (typeof name !== 'string') return undefined;
  if (__typename === 'Cluster') return clusterId(name);
  if (typeof clusterName !== 'string') return undefined;
  if (__typename === 'Addon') return addonId(clusterName, name);
  if (__typename !== 'ManagedResource' || typeof namespace !== 'string') return undefined;
  return managedResourceId(clusterName, namespace, name);
}

function entityOf(view: FleetView, reference: JsonObject, index: number): Subject | Error | null {
  const id = idOf(reference);
  if (id === undefined || typeof reference.__typename !== 'string') {
    return apiError('INVALID_INPUT', `representations[${index}] holds no key of an entity type.`);
  }
  const subject = view.subject(id);
  return subject && typeNameOf(subject) === reference.__typename ? subject : null;
}

/**
 * Resolves a router's whole batch of references in one pass, so the checks that they ask for fall
 * into one batch too. It stands in for the subgraph library's resolver, which makes a promise for
 * each reference and writes `__typename` onto the subjects, which all callers share.
 */
export const entityResolvers = {
  Query: {
    _entities: (_root: unknown, args: { representations: unknown[] }, { view }: Context) =>
      args.representations.map((reference, index) => entityOf(view, asObject(reference), index)),
  },
  _Entity: { __resolveType: typeNameOf },
};
