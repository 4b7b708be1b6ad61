/** Kubernetes objects from files and stdin, in the forms that kubectl and people write. */

import { createReadStream } from 'node:fs';
import { isNode, LineCounter, parseAllDocuments } from 'yaml';
import type { Document } from 'yaml';
import { pastedSpace } from '../config/file.ts';
import { FleetpulseError, messageOf } from '../model/errors.ts';
import { asObject, isObject } from '../model/json.ts';
import type { JsonObject } from '../model/json.ts';

export const MAX_INPUT_MIB = 64;
/** Parsing YAML takes some fifty times its size in memory. */
export const MAX_YAML_MIB = 16;
const MAX_LIST_DEPTH = 16;

type Path = readonly (string | number)[];

interface Parsed {
  value: unknown;
  /** `file:line` of the part of the value at `path`. */
  placeOf(path: Path): string;
}

/** `-` is stdin. Throws INVALID_INPUT, naming the file and the line. */
export async function readObjects(file: string): Promise<JsonObject[]> {
  const name = file === '-' ? 'stdin' : file;
  // YAML counts a lone CR as a line break, and the parser does not.
  return parseObjects((await readText(file, name)).replace(/\r\n?/g, '\n'), name);
}

export function parseObjects(text: string, name: string): JsonObject[] {
  const documents = parseJsonValues(text, name) ?? parseYaml(text, name);
  const present = documents.filter(({ value }) => value !== null);
  // A kubectl that failed prints nothing, and that must not pass for "all healthy".
  if (present.length === 0) throw invalid(`${name}: holds no objects`);
  return present.flatMap((document) => objectsIn(document.value, [], document));
}

async function readText(file: string, name: string): Promise<string> {
  const chunks: Buffer[] = [];
  let sizeBytes = 0;
  try {
    const stream: AsyncIterable<Buffer> = file === '-' ? process.stdin : createReadStream(file);
    for await (const chunk of stream) {
      sizeBytes += chunk.length;
      if (sizeBytes > MAX_INPUT_MIB * 2 ** 20) throw new Error(`it is over ${MAX_INPUT_MIB} MiB`);
      chunks.push(chunk);
    }
    return new TextDecoder('utf-8', { fatal: true }).decode(Buffer.concat(chunks));
  } catch (error) {
    throw invalid(`cannot read ${name}: ${messageOf(error)}`, error);
  }
}

/**
 * One JSON value or several in a row, as from `jq` or `kubectl get -w -o json`, which YAML does
 * not allow. Undefined if the text starts with anything else, or has comments or `---` in it.
 */
function parseJsonValues(text: string, name: string): Parsed[] | undefined {
  if (!/^\s*[{[]/.test(text) || /^(---|#)/m.test(text)) return undefined;
  const values: Parsed[] = [];
  for (const [start, end] of topLevelRanges(text)) {
    const source = text.slice(start, end);
    // Only the YAML parser knows lines. It is many times slower, so it runs just for an error.
    const asYaml = () => parseYaml(source, name, text.slice(0, start).split('\n').length - 1);
    try {
      const value: unknown = JSON.parse(source);
      const placeOf = (path: Path) =>
        (fitsYaml(source) ? asYaml()[0]?.placeOf(path) : undefined) ?? name;
      values.push({ value, placeOf });
    } catch {
      if (values.length === 0) return undefined;
      values.push(...asYaml());
    }
  }
  return values;
}

/** Cuts after each bracket that closes the outermost one. What is left over is a last range. */
function* topLevelRanges(text: string): Generator<[number, number]> {
  let [start, depth, quoted] = [0, 0, false];
  for (let at = 0; at < text.length; at++) {
    const character = text[at];
    if (character === '"') quoted = !quoted;
    else if (quoted) at += character === '\\' ? 1 : 0;
    else if (character === '{' || character === '[') depth++;
    else if ((character === '}' || character === ']') && --depth === 0) {
      yield [start, at + 1];
      start = at + 1;
    }
  }
  if (text.slice(start).trim() !== '') yield [start, text.length];
}

function fitsYaml(text: string): boolean {
  return Buffer.byteLength(text) <= MAX_YAML_MIB * 2 ** 20;
}

function parseYaml(text: string, name: string, linesBefore = 0): Parsed[] {
  if (!fitsYaml(text)) {
    throw invalid(`${name}: over ${MAX_YAML_MIB} MiB, it must be valid JSON. Use kubectl -o json`);
  }
  const lineCounter = new LineCounter();
  const placeAt = (offset: number) =>
    `${name}:${linesBefore + Math.max(1, lineCounter.linePos(offset).line)}`;
  const options = { lineCounter, merge: true, prettyErrors: false, logLevel: 'error' } as const;
  const documents = parseAllDocuments(text, {
    ...options,
    customTags: (tags) => [YES_NO, ...tags],
    schema: 'core',
  });
  const pasted = pastedSpace(text, documents);
  if (pasted) throw invalid(`${placeAt(pasted.offset)}: ${pasted.message}`);
  return documents.map((document) => {
    const [error] = document.errors;
    // The parser's messages may end in a piece of the source, which may be a Secret's.
    const problem = error?.message.replace(/(?<=\w): .*/s, '');
    if (error) throw invalid(`${placeAt(error.pos[0])}: not valid YAML or JSON: ${problem}`);
    const placeOf = (path: Path) => placeAt(offsetOf(document, path));
    try {
      const value: unknown = document.toJS({ maxAliasCount: 10_000 });
      return { value, placeOf };
    } catch (cause) {
      throw invalid(`${placeOf([])}: not valid YAML: ${messageOf(cause)}`, cause);
    }
  });
}

/** Kubernetes reads YAML 1.1, in which `suspend: yes` is true. */
const YES_NO = {
  tag: 'tag:yaml.org,2002:bool',
  default: true,
  test: /^(yes|Yes|YES|on|On|ON|no|No|NO|off|Off|OFF)$/,
  resolve: (word: string) => /^(yes|on)$/i.test(word),
};

function offsetOf(document: Document, path: Path): number {
  const node = path.length === 0 ? document.contents : document.getIn(path, true);
  if (isNode(node) && node.range) return node.range[0];
  return path.length === 0 ? 0 : offsetOf(document, path.slice(0, -1));
}

function objectsIn(value: unknown, path: Path, document: Parsed, type?: JsonObject): JsonObject[] {
  const refusal = (problem: string) => invalid(`${document.placeOf(path)}: ${problem}`);
  if (path.length > MAX_LIST_DEPTH) throw refusal('lists are nested too deeply');
  if (Array.isArray(value)) {
    return value.flatMap((item, index) => objectsIn(item, [...path, index], document, type));
  }
  if (!isObject(value)) throw refusal('expected a Kubernetes object, with apiVersion and kind');
  const object = { ...type, ...value };
  const { apiVersion, kind, items } = object;
  if (typeof kind !== 'string' || kind === '') throw refusal('this object has no kind');
  if (kind === 'List' || (kind.endsWith('List') && (items === null || Array.isArray(items)))) {
    // The API server leaves the type out of the items of, say, a DeploymentList.
    const itemType = kind === 'List' ? undefined : { apiVersion, kind: kind.slice(0, -4) };
    return objectsIn(items ?? [], [...path, 'items'], document, itemType);
  }
  if (typeof apiVersion !== 'string' || apiVersion === '') {
    throw refusal('this object has no apiVersion');
  }
  if (BUILT_IN.test(apiVersion)) refuseQuoted(object, (key) => document.placeOf([...path, ...key]));
  return [object];
}

const BUILT_IN = /^(apps\/|batch\/)?v1$/;
const NUMBER_FIELD =
  /^(replicas|generation|active|succeeded|failed|number[A-Z]\w+|\w+(Replicas|Generation|Seconds|NumberScheduled))$/;
const SWITCH_FIELD = /^(paused|suspend|unschedulable)$/;

/** The rules would read `replicas: "3"` as absent, and judge another object than was meant. */
function refuseQuoted(object: JsonObject, placeOf: (path: Path) => string): void {
  for (const part of ['metadata', 'spec', 'status']) {
    for (const [key, value] of Object.entries(asObject(object[part]))) {
      const isNumber = NUMBER_FIELD.test(key);
      if (typeof value !== 'string' || !(isNumber || SWITCH_FIELD.test(key))) continue;
      const wanted = isNumber ? 'a number' : 'true or false';
      throw invalid(`${placeOf([part, key])}: ${part}.${key} must be ${wanted}, without quotes`);
    }
  }
}

function invalid(message: string, cause?: unknown): FleetpulseError {
  return new FleetpulseError('INVALID_INPUT', message, { cause });
}
