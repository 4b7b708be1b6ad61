/** Measures of a document that need no schema, so they can be taken before it is validated. */

import { Kind, visit } from 'graphql';
import type { DocumentNode, FragmentDefinitionNode, SelectionNode } from 'graphql';

/** With fragments expanded at each place where they are spread. */
export interface Shape {
  /** Fields within fields. Introspection counts as one level: validation bounds it. */
  depth: number;
  aliases: number;
  fields: number;
}

export type Fragments = ReadonlyMap<string, FragmentDefinitionNode>;

const EMPTY: Shape = { depth: 0, aliases: 0, fields: 0 };

export function fragmentsOf({ definitions }: DocumentNode): Fragments {
  return new Map(
    definitions
      .filter((definition) => definition.kind === Kind.FRAGMENT_DEFINITION)
      .map((fragment) => [fragment.name.value, fragment]),
  );
}

/** The largest of each measure among the definitions. Takes time linear in the document's text. */
export function shapeOf(document: DocumentNode): Shape {
  const fragments = fragmentsOf(document);
  const known = new Map<string, Shape>();

  function ofFragment(name: string): Shape {
    let shape = known.get(name);
    if (shape === undefined) {
      // A cycle finds this entry, and is left for validation to report.
      known.set(name, EMPTY);
      shape = ofAll(fragments.get(name)?.selectionSet.selections);
      known.set(name, shape);
    }
    return shape;
  }

  function ofOne(selection: SelectionNode): Shape {
    if (selection.kind === Kind.FRAGMENT_SPREAD) return ofFragment(selection.name.value);
    const inner = ofAll(selection.selectionSet?.selections);
    if (selection.kind === Kind.INLINE_FRAGMENT) return inner;
    return {
      depth: selection.name.value.startsWith('__') ? 1 : inner.depth + 1,
      aliases: inner.aliases + (selection.alias ? 1 : 0),
      fields: inner.fields + 1,
    };
  }

  function ofAll(selections: readonly SelectionNode[] = []): Shape {
    return selections.map(ofOne).reduce(
      (a, b) => ({
        depth: Math.max(a.depth, b.depth),
        aliases: a.aliases + b.aliases,
        fields: a.fields + b.fields,
      }),
      EMPTY,
    );
  }

  return document.definitions
    .map((node) => ('selectionSet' in node ? ofAll(node.selectionSet.selections) : EMPTY))
    .reduce((a, b) => ({
      depth: Math.max(a.depth, b.depth),
      aliases: Math.max(a.aliases, b.aliases),
      fields: Math.max(a.fields, b.fields),
    }));
}

/**
 * How many pairs validation may have to compare: fields of one name, and fragment spreads. Its time
 * is quadratic in them, so a short document that repeats one field could hold the process for long.
 */
export function comparisonsOf(document: DocumentNode): number {
  const counts = new Map<string, number>();
  let pairs = 0;
  function count(name: string): void {
    const earlier = counts.get(name) ?? 0;
    pairs += earlier;
    counts.set(name, earlier + 1);
  }
  visit(document, {
    Field: (field) => count((field.alias ?? field.name).value),
    FragmentSpread: () => count('...'),
  });
  return pairs;
}
