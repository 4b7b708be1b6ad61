/**
 * What etcd is to an API server, except that it holds no objects: they are built from the cluster's
 * state whenever they are read. It keeps only recent changes, and the versions of what has changed.
 */

import { sameJson } from '../../model/json.ts';
import type { Labels } from '../../model/subject.ts';
import { uidOf } from '../hash.ts';
import { apiVersionOf, KIND_NAMES, type KindName } from './kinds.ts';
import { StatusError } from './status-error.ts';

/** An object without the fields that the server fills in. */
export interface Draft {
  metadata: { name: string; namespace?: string; uid?: string; labels?: Labels } & Fields;
  [field: string]: unknown;
}
type Fields = Record<string, unknown>;

export interface KubeObject extends Draft {
  metadata: Draft['metadata'] & { uid: string; resourceVersion: string };
}

/** Builds some of a cluster's objects from its present state. */
export type Source = Partial<Record<KindName, () => Draft[]>>;

export interface Change {
  kind: KindName;
  version: number;
  before?: KubeObject;
  after?: KubeObject;
}

export interface StoreOptions {
  /** Makes uids differ between clusters. */
  salt: string;
  createdAt: string;
  sources(): readonly Source[];
}

/** A watch or a paged list that is further behind than this gets a 410. */
const KEPT_CHANGES = 256;
const FIRST_VERSION = 1000;

export function keyOf({ metadata }: Draft): string {
  return `${metadata.namespace ?? ''}/${metadata.name}`;
}

export function atVersion(object: KubeObject, version: number): KubeObject {
  return { ...object, metadata: { ...object.metadata, resourceVersion: String(version) } };
}

export class ObjectStore {
  version = FIRST_VERSION;
  readonly #options: StoreOptions;
  readonly #versionsByUid = new Map<string, number>();
  readonly #changes: Change[] = [];
  readonly #listeners = new Set<(change: Change) => void>();

  constructor(options: StoreOptions) {
    this.#options = options;
  }

  get listenerCount(): number {
    return this.#listeners.size;
  }

  /** The uid of an object whose draft sets none. */
  uidOf(kind: KindName, namespace: string | undefined, name: string): string {
    return uidOf(`${name}/${namespace}/${kind}/${this.#options.salt}`);
  }

  /** The objects of a kind, as they were at a version. */
  list(kind: KindName, version = this.version): KubeObject[] {
    const present = this.#build(kind, this.#options.sources());
    const later = this.changesSince(version).filter((change) => change.kind === kind);
    if (later.length === 0) return present;
    const byUid = new Map(present.map((object) => [object.metadata.uid, object]));
    for (const { before, after } of later.toReversed()) {
      if (before) byUid.set(before.metadata.uid, before);
      else if (after) byUid.delete(after.metadata.uid);
    }
    return [...byUid.values()];
  }

  /** Whether it still has every change after this version. */
  remembers(version: number): boolean {
    return version <= this.version && this.version - version <= this.#changes.length;
  }

  expired(version: number): StatusError {
    return new StatusError(410, `too old resource version: ${version} (${this.version})`);
  }

  changesSince(version: number): Change[] {
    if (!this.remembers(version)) throw this.expired(version);
    return this.#changes.filter((change) => change.version > version);
  }

  onChange(listener: (change: Change) => void): () => void {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }

  /** Runs `mutate`, and publishes the difference. It must affect no objects but the sources'. */
  update(sources: readonly Source[], mutate: () => void): void {
    const kinds = KIND_NAMES.filter((kind) => sources.some((source) => source[kind]));
    const byUid = (kind: KindName) =>
      new Map(this.#build(kind, sources).map((object) => [object.metadata.uid, object]));
    const earlier = kinds.map((kind) => [kind, byUid(kind)] as const);
    mutate();
    for (const [kind, old] of earlier) {
      const present = byUid(kind);
      // Deletions go first: a StatefulSet's new pod takes the name of the old one.
      for (const [uid, before] of old) if (!present.has(uid)) this.#publish(kind, before);
      for (const [uid, after] of present) {
        if (!sameJson(old.get(uid), after)) this.#publish(kind, old.get(uid), after);
      }
    }
  }

  #publish(kind: KindName, before?: KubeObject, after?: KubeObject): void {
    const version = ++this.version;
    if (after) this.#versionsByUid.set(after.metadata.uid, version);
    else if (before) this.#versionsByUid.delete(before.metadata.uid);
    const change = { kind, version, before, after: after && atVersion(after, version) };
    if (this.#changes.push(change) > KEPT_CHANGES) this.#changes.shift();
    for (const listener of this.#listeners) listener(change);
  }

  #build(kind: KindName, sources: readonly Source[]): KubeObject[] {
    const apiVersion = apiVersionOf(kind);
    const creationTimestamp = this.#options.createdAt;
    return sources
      .flatMap((source) => source[kind]?.() ?? [])
      .map((draft) => {
        const { name, namespace, uid = this.uidOf(kind, namespace, name) } = draft.metadata;
        const resourceVersion = String(this.#versionsByUid.get(uid) ?? FIRST_VERSION);
        const metadata = { creationTimestamp, ...draft.metadata, uid, resourceVersion };
        return { kind, apiVersion, ...draft, metadata };
      });
  }
}
