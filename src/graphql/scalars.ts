import { GraphQLError, GraphQLScalarType, Kind } from 'graphql';
import { z } from 'zod';

const RFC_3339 = z.iso.datetime({ offset: true });
const MAX_REMEMBERED_INSTANTS = 20_000;

// Formatting a date costs more than the rest of a verdict, and the same instants recur.
const formatted = new Map<number, string>();

function formatInstant(timeMs: unknown): string {
  if (typeof timeMs !== 'number') throw new TypeError('A DateTime must be given in milliseconds');
  let text = formatted.get(timeMs);
  if (text === undefined) {
    if (formatted.size >= MAX_REMEMBERED_INSTANTS) formatted.clear();
    text = new Date(timeMs).toISOString();
    formatted.set(timeMs, text);
  }
  return text;
}

function parseInstant(value: unknown): number {
  const parsed = RFC_3339.safeParse(typeof value === 'string' ? value.toUpperCase() : value);
  if (parsed.success) return Date.parse(parsed.data);
  throw new GraphQLError('A DateTime is a string in RFC 3339 form, such as 2026-01-31T09:30:00Z.');
}

/** Resolvers give and get milliseconds since the epoch. */
export const DateTime = new GraphQLScalarType({
  name: 'DateTime',
  description: 'An instant in RFC 3339 form, such as `2026-01-31T09:30:00.000Z`.',
  serialize: formatInstant,
  parseValue: parseInstant,
  parseLiteral: (node) => parseInstant(node.kind === Kind.STRING ? node.value : undefined),
});
