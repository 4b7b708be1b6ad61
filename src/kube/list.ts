import { asObject, asString, isObject, type JsonObject } from '../model/json.ts';
import { requestPatiently } from './client.ts';
import { KubeError, objectOfResponse, statusOf } from './errors.ts';
import { createGate, ownTurn, type Gate } from './pacing.ts';
import { resourcePath } from './paths.ts';
import type { ApiResource, KubeClient, KubeRequest, WatchTarget } from './types.ts';

const PAGE_SIZE = 250;
const MAX_PAGES = 4000;

/** Leases are long enough to slow us down when many clusters share one slow proxy or uplink. */
const everyCluster = createGate(32, 1000);
/** Background lists are the large ones, and each is held whole until it is parsed. */
const backgroundLists = createGate(12, 2000);
/** Keeps a hung cluster's many lists from each taking a turn at the shared gate. */
const oneCluster = new WeakMap<KubeClient, Gate>();

export interface ListOptions {
  signal?: AbortSignal;
  metadataOnly?: boolean;
  /** Someone waits for it, so it skips the queue of start-up and reconnects. */
  urgent?: boolean;
  /** No verdict waits for it, so it goes last in that queue. */
  background?: boolean;
}

export function metadataAccept(kind: string): string {
  return `application/json;as=${kind};g=meta.k8s.io;v=v1,application/json`;
}

/** Lists leave these two out of their items, and metadata-only answers have their own. */
export function typed(object: JsonObject, { apiVersion, kind }: ApiResource): JsonObject {
  return Object.assign(object, { apiVersion, kind });
}

/**
 * Runs a read whose answer is costly to parse, when the process and the cluster have room. One that
 * is `continued` goes first: a half-read list holds memory, and its snapshot soon expires.
 */
export async function paced<T>(
  client: KubeClient,
  read: () => Promise<T>,
  { background = false, continued = false } = {},
): Promise<T> {
  const place = continued ? 'front' : 'middle';
  const own = oneCluster.get(client) ?? createGate(3, 3000);
  oneCluster.set(client, own);
  const leaveOwn = await own.enter(place);
  const leaveBackground = background ? await backgroundLists.enter(place) : undefined;
  const leaveShared = await everyCluster.enter(background ? 'back' : place);
  try {
    return await read();
  } finally {
    leaveShared();
    leaveBackground?.();
    leaveOwn();
  }
}

/**
 * Reads one consistent list, and hands over each page as it arrives, until `onPage` returns
 * false. Resolves with the list's resourceVersion.
 */
export async function listPages(
  client: KubeClient,
  target: WatchTarget,
  { signal, metadataOnly, urgent, background }: ListOptions,
  onPage: (objects: JsonObject[], version: string) => boolean,
): Promise<string> {
  const { resource, namespace, labelSelector, fieldSelector } = target;
  const path = resourcePath(resource, { namespace });
  const accept = metadataOnly ? metadataAccept('PartialObjectMetadataList') : undefined;
  let next: string | undefined;
  let version = '';

  async function readPage(request: KubeRequest): Promise<void> {
    const response = await requestPatiently(client, request);
    const list = objectOfResponse(response);
    // The promises that waited for the response would keep its text until a full collection.
    response.body = '';
    const metadata = asObject(list.metadata);
    version ||= asString(metadata.resourceVersion) ?? '';
    const objects = itemsOf(list, resource).map((item) => typed(item, resource));
    next = (onPage(objects, version) && asString(metadata.continue)) || undefined;
  }

  for (let page = 0; page < MAX_PAGES; page++) {
    const query = { limit: String(PAGE_SIZE), labelSelector, fieldSelector, continue: next };
    const read = () =>
      readPage({ path, query, accept, signal, turn: urgent ? undefined : ownTurn });
    await (urgent ? read() : paced(client, read, { background, continued: page > 0 }));
    if (next === undefined) return version;
  }
  throw new KubeError('RequestFailed', `The list of ${resource.name} is over ${MAX_PAGES} pages`);
}

/** An answer that is no list must never read as an empty one. */
function itemsOf(list: JsonObject, resource: ApiResource): JsonObject[] {
  if (Array.isArray(list.items)) return list.items.filter(isObject);
  if (list.items === null || (!('items' in list) && asString(list.kind)?.endsWith('List')))
    return [];
  throw new KubeError('RequestFailed', `The answer for ${resource.name} is not a list`);
}

/** Lists once, keeping only the projections. Undefined leaves an object out. */
export async function listAll<T>(
  client: KubeClient,
  target: WatchTarget,
  project: (object: JsonObject) => T | undefined,
  options: ListOptions & {
    /** Stop after this many projections. */
    limit?: number;
  } = {},
): Promise<T[]> {
  const { limit = Infinity } = options;
  async function read(): Promise<T[]> {
    const kept: T[] = [];
    await listPages(client, target, options, (objects) => {
      for (const object of objects) {
        if (kept.length >= limit) break;
        const item = project(object);
        if (item !== undefined) kept.push(item);
      }
      return kept.length < limit;
    });
    return kept;
  }
  try {
    return await read();
  } catch (error) {
    // The snapshot was compacted between two pages.
    if (statusOf(error) === 410) return read();
    throw error;
  }
}
