/** Get and list, and the selection that watches share with them. */

import { messageOf } from '../../model/errors.ts';
import { asObject, asString } from '../../model/json.ts';
import { matchesSelector, parseSelector, type Selector } from '../../model/selector.ts';
import { compareText } from '../../model/text.ts';
import { apiVersionOf, KINDS, type KindName } from './kinds.ts';
import { keyOf, type KubeObject, type ObjectStore } from './object-store.ts';
import { StatusError } from './status-error.ts';

export interface Read {
  kind: KindName;
  namespace: string | undefined;
  query: URLSearchParams;
  metadataOnly: boolean;
}

export interface List {
  kind: string;
  apiVersion: string;
  metadata: object;
  items: object[];
}

type Filter = (object: KubeObject) => boolean;

export function filterOf({ kind, namespace, query }: Read): Filter {
  const selector = labelSelectorOf(query.get('labelSelector') ?? '');
  const terms = (query.get('fieldSelector') ?? '').split(',').filter((term) => term !== '');
  const fields = terms.map((term) => fieldFilterOf(kind, term));
  return (object) =>
    (namespace === undefined || object.metadata.namespace === namespace) &&
    matchesSelector(selector, object.metadata.labels ?? {}) &&
    fields.every((matches) => matches(object));
}

function labelSelectorOf(text: string): Selector {
  try {
    return parseSelector(text);
  } catch (error) {
    throw new StatusError(400, messageOf(error));
  }
}

function fieldFilterOf(kind: KindName, term: string): Filter {
  const [, field = term, operator, value] = /^([^!=]+)(==|=|!=)(.*)$/.exec(term) ?? [];
  const supported = ['metadata.name', 'metadata.namespace', ...(KINDS[kind].fields ?? [])];
  if (operator === undefined || !supported.includes(field)) {
    throw new StatusError(400, `field label not supported: ${field}`);
  }
  const path = field.split('.');
  return (object) => {
    const actual = path.reduce<unknown>((parent, key) => asObject(parent)[key], object);
    return ((asString(actual) ?? '') === value) !== (operator === '!=');
  };
}

/** The object in the form that the client asked for. */
export function present(object: { metadata: object }, { metadataOnly }: Read): object {
  if (!metadataOnly) return object;
  return { kind: 'PartialObjectMetadata', apiVersion: 'meta.k8s.io/v1', metadata: object.metadata };
}

export function wholeNumberOf(query: URLSearchParams, name: string): number {
  const text = query.get(name) ?? '';
  if (/^\d{0,15}$/.test(text)) return Number(text);
  throw new StatusError(400, `${name} must be a whole number, not ${JSON.stringify(text)}`);
}

export function getObject(store: ObjectStore, read: Read, name: string): object {
  const key = keyOf({ metadata: { name, namespace: read.namespace } });
  const found = store.list(read.kind).find((object) => keyOf(object) === key);
  if (found) return present(found, read);
  throw new StatusError(404, `${KINDS[read.kind].plural} "${name}" not found`);
}

/** Every page of one list shows the version at which the first was read. */
export function listObjects(store: ObjectStore, read: Read): List {
  const { version, afterKey } = positionOf(read.query.get('continue'), store);
  const rest = store
    .list(read.kind, version)
    .filter(filterOf(read))
    .map((object) => ({ key: keyOf(object), object }))
    .filter(({ key }) => compareText(key, afterKey) > 0)
    .toSorted((a, b) => compareText(a.key, b.key));
  const page = rest.slice(0, wholeNumberOf(read.query, 'limit') || undefined);
  const next = page.length < rest.length ? `${version} ${page.at(-1)?.key}` : undefined;
  return {
    kind: read.metadataOnly ? 'PartialObjectMetadataList' : `${read.kind}List`,
    apiVersion: read.metadataOnly ? 'meta.k8s.io/v1' : apiVersionOf(read.kind),
    metadata: {
      resourceVersion: String(version),
      continue: next && Buffer.from(next).toString('base64url'),
    },
    items: page.map(({ object }) => present(object, read)),
  };
}

function positionOf(token: string | null, store: ObjectStore) {
  if (!token) return { version: store.version, afterKey: '' };
  const [, version, afterKey] =
    /^(\d+) (.+)$/.exec(Buffer.from(token, 'base64url').toString()) ?? [];
  if (afterKey === undefined) throw new StatusError(400, 'continue key is not valid');
  return { version: Number(version), afterKey };
}
