/** Readers for cluster data, which is `unknown` until parsed. None of them throws. */

export type JsonObject = Readonly<Record<string, unknown>>;

const NOTHING: JsonObject = Object.freeze({});

export function isObject(value: unknown): value is JsonObject {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** The value if it is an object, otherwise an empty one. */
export function asObject(value: unknown): JsonObject {
  return isObject(value) ? value : NOTHING;
}

/** The objects in a list; none if it is not a list. */
export function asObjects(value: unknown): JsonObject[] {
  return Array.isArray(value) ? value.filter(isObject) : [];
}

export function asString(value: unknown): string | undefined {
  return typeof value === 'string' ? value : undefined;
}

export function asNumber(value: unknown): number | undefined {
  return typeof value === 'number' && Number.isFinite(value) ? value : undefined;
}

/** The string entries of an object, such as labels or annotations. */
export function asStringMap(value: unknown): Record<string, string> {
  return Object.fromEntries(
    Object.entries(asObject(value)).filter(
      (entry): entry is [string, string] => typeof entry[1] === 'string',
    ),
  );
}

/** An RFC 3339 timestamp in milliseconds since the epoch. */
export function asTimeMs(value: unknown): number | undefined {
  return typeof value === 'string' ? asNumber(Date.parse(value)) : undefined;
}

/** Whether two values would be stored the same. An undefined property counts as absent. */
export function sameJson(a: unknown, b: unknown): boolean {
  if (a === b) return true;
  if (Array.isArray(a) && Array.isArray(b)) {
    return a.length === b.length && a.every((item, index) => sameJson(item, b[index]));
  }
  if (!isObject(a) || !isObject(b)) return false;
  for (const key in a) if (!sameJson(a[key], b[key])) return false;
  for (const key in b) if (b[key] !== undefined && !Object.hasOwn(a, key)) return false;
  return true;
}

/**
 * `{ ...base, ...more }`, for what is made often or kept. When a spread is followed by new keys, Node
 * 20 gives each result a hidden class of its own, which is slow to make, to read and to collect.
 */
export function extended<Base extends object, More extends object>(
  base: Base,
  more: More,
): Base & More {
  return Object.assign({}, base, more);
}
