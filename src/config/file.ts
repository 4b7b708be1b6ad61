/** The configuration file as plain data, and the line that each part of it came from. */

import { readFileSync } from 'node:fs';
import {
  isAlias,
  isMap,
  isNode,
  isScalar,
  isSeq,
  LineCounter,
  parseAllDocuments,
  visit,
  type Document,
  type Node,
  type YAMLError,
} from 'yaml';
import { FleetpulseError, messageOf } from '../model/errors.ts';

export interface ConfigFile {
  /** Maps, lists, text and null. Numbers and booleans stay as written, so `1.10` keeps its 0. */
  data: unknown;
  /** `file:line` of the key or item at `path`, or of the nearest one above it. */
  placeOf(path: readonly PropertyKey[]): string;
}

type Fail = (offset: number, message: string) => never;

const MAX_ALIAS_USES = 10_000;
const QUOTE_IT = 'A value that starts with * ! & [ { or @, or holds ": ", needs quotes';

export function readConfigFile(path: string, namedBy: string): ConfigFile {
  const lineCounter = new LineCounter();
  const placeAt = (offset: number) => `${path}:${Math.max(1, lineCounter.linePos(offset).line)}`;
  const fail: Fail = (offset, message) => {
    throw new FleetpulseError('INVALID_CONFIG', `${placeAt(offset)}: ${message}`);
  };
  const text = readText(path, namedBy);
  const documents = parseAllDocuments(text, {
    schema: 'failsafe',
    customTags: ['null'],
    merge: true,
    uniqueKeys: false,
    prettyErrors: false,
    logLevel: 'error',
    lineCounter,
  });
  const pasted = pastedSpace(text, documents);
  if (pasted) fail(pasted.offset, pasted.message);
  for (const each of documents) checkSyntax(each, fail);
  const [document, second] = documents.filter(
    ({ contents }) => contents !== null && !(isScalar(contents) && contents.value === null),
  );
  if (second) fail(startOf(second.contents), 'a second document starts here; only one is read');
  if (!document) return { data: {}, placeOf: () => path };
  try {
    return {
      data: document.toJS({ maxAliasCount: MAX_ALIAS_USES }),
      placeOf: (keys) => placeAt(offsetOf(document, keys)),
    };
  } catch (error) {
    throw new FleetpulseError('INVALID_CONFIG', `${path}: ${messageOf(error)}`);
  }
}

function readText(path: string, namedBy: string): string {
  try {
    const text = new TextDecoder('utf-8', { fatal: true }).decode(readFileSync(path));
    // YAML counts a lone CR as a line break, but the parser does not.
    return text.replaceAll(/\r\n?/g, '\n');
  } catch (error) {
    const message = `${namedBy}: cannot read ${path}: ${messageOf(error)}`;
    throw new FleetpulseError('INVALID_CONFIG', message, { cause: error });
  }
}

/** Text copied from a web page can hold these. The parser's own error never mentions them. */
export function pastedSpace(text: string, documents: readonly Document[]) {
  if (documents.every(({ errors }) => errors.length === 0)) return undefined;
  const offset = text.search(/^[ -]*(?:[\w"./-]+:)?\u00A0/m);
  const message = 'a no-break space (U+00A0) stands where YAML needs a plain one';
  return offset === -1 ? undefined : { offset, message };
}

function checkSyntax(document: Document, fail: Fail): void {
  const [error] = document.errors;
  if (error) fail(error.pos[0], describeSyntaxError(error));
  visit(document, {
    Alias(_, alias, ancestors) {
      const target = alias.resolve(document);
      if (!target) fail(startOf(alias), `no anchor above has this alias's name. ${QUOTE_IT}`);
      if (ancestors.includes(target)) fail(startOf(alias), 'this alias is inside its own anchor');
    },
    Pair(_, { key, value }) {
      if (!isMergeKey(key) || mergedMaps(document, value).every(isMap)) return;
      fail(startOf(key), '<< must be given a map, or a list of maps');
    },
    Value(_, node) {
      // YAML would read `!canary` or `! status.ready` as a tag, and drop the negation.
      if (node.tag !== undefined && !node.tag.startsWith('tag:yaml.org,2002:')) {
        fail(startOf(node), 'a value that starts with ! needs quotes');
      }
      if (!isMap(node)) return;
      const seen = new Set<unknown>();
      for (const { key } of node.items) {
        if (!isScalar(key) || isMergeKey(key)) continue;
        if (seen.has(key.value))
          fail(startOf(key), `${safeKey(String(key.value))}: is given twice`);
        seen.add(key.value);
      }
    },
  });
}

// The parser's messages may end in a piece of the source, which may be a password.
function describeSyntaxError({ code, message }: YAMLError): string {
  if (code === 'BAD_DQ_ESCAPE') return 'inside double quotes, a backslash is written \\\\';
  const summary = `not valid YAML or JSON: ${message.replace(/(?<=\w): .*/s, '')}`;
  return /INDENT|TAB|MISSING_CHAR/.test(code) ? summary : `${summary}. ${QUOTE_IT}`;
}

/** A key, cut where it stops looking like one: without its space, `key:secret` is all key. */
export function safeKey(key: string): string {
  return key.replace(/[^\w./-].*/s, '…');
}

function startOf(node: unknown): number {
  return (isNode(node) ? node.range?.[0] : undefined) ?? 0;
}

function isMergeKey(key: unknown): boolean {
  return isScalar(key) && key.source === '<<' && key.type === 'PLAIN';
}

function resolved(document: Document, node: unknown): unknown {
  return isAlias(node) ? node.resolve(document) : node;
}

function mergedMaps(document: Document, value: unknown): unknown[] {
  const source = resolved(document, value);
  return isSeq(source) ? source.items.map((item) => resolved(document, item)) : [source];
}

function offsetOf(document: Document, path: readonly PropertyKey[]): number {
  let node: unknown = document.contents;
  let offset = startOf(node);
  for (const step of path) {
    const child = childOf(document, resolved(document, node), step);
    if (!child) break;
    offset = startOf(child.start);
    node = child.value;
  }
  return offset;
}

function childOf(
  document: Document,
  node: unknown,
  step: PropertyKey,
): { start: Node; value: unknown } | undefined {
  if (typeof step === 'number') {
    // A list's only item may be written without the list.
    const item = isSeq(node) ? node.items[step] : node;
    return isNode(item) ? { start: item, value: item } : undefined;
  }
  if (!isMap(node)) return undefined;
  for (const { key, value } of node.items) {
    if (isScalar(key) && key.value === step) return { start: key, value };
  }
  return node.items
    .filter(({ key }) => isMergeKey(key))
    .flatMap(({ value }) => mergedMaps(document, value))
    .map((map) => childOf(document, map, step))
    .find((child) => child !== undefined);
}
