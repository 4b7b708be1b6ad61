/** The one way in for operations, whatever their transport: parse, limit, validate, compile. */

import { getOperationAST, getVariableValues, GraphQLError, parse, validate } from 'graphql';
import type { DocumentNode, GraphQLSchema, OperationDefinitionNode } from 'graphql';
import { LRUCache } from 'lru-cache';
import type { JsonObject } from '../model/json.ts';
import type { Limits } from '../model/settings.ts';
import { costOf } from './cost.ts';
import { apiError, withCode, type ErrorCode } from './errors.ts';
import { createExecutor, type Executor } from './executor.ts';
import { comparisonsOf, fragmentsOf, shapeOf, type Fragments } from './shape.ts';

const MAX_CACHED_OPERATIONS = 1000;
const MAX_CACHED_BYTES = 32 * 1024 * 1024;
/** Rough weights of a syntax tree and of compiled code. */
const BYTES_PER_CHARACTER = 50;
const BYTES_PER_FIELD = 2000;
const MAX_COMPARISONS = 100_000;
const MAX_REPORTED_ERRORS = 20;

export interface OperationRequest {
  query: string;
  operationName?: string | null;
  variables?: JsonObject | null;
}

/** What every request with the same text and operation name shares. */
interface Plan {
  key: string;
  document: DocumentNode;
  definition: OperationDefinitionNode;
  fragments: Fragments;
  fields: number;
  execute: Executor;
}

export interface Operation {
  plan: Plan;
  /** Coerced, with their defaults. */
  variables: JsonObject;
}

export interface Refusal {
  errors: readonly GraphQLError[];
}

export type Admit = (request: OperationRequest) => Operation | Refusal;

export function createAdmission(schema: GraphQLSchema, limits: Limits): Admit {
  const plans = new LRUCache<string, Plan>({
    max: MAX_CACHED_OPERATIONS,
    maxSize: MAX_CACHED_BYTES,
    sizeCalculation: (plan, key) =>
      key.length * BYTES_PER_CHARACTER + plan.fields * BYTES_PER_FIELD,
  });

  function planFor(query: string, operationName: string | undefined): Plan | Refusal {
    const key = `${JSON.stringify(operationName ?? '')}${query}`;
    const cached = plans.get(key);
    if (cached) return cached;
    const checked = checkDocument(schema, query, limits);
    if ('errors' in checked) return checked;
    const { document, fields } = checked;
    const definition = getOperationAST(document, operationName);
    if (!definition) return unresolved(operationName);
    const execute = createExecutor(schema, document, operationName, fields);
    const plan = { key, document, definition, fragments: fragmentsOf(document), fields, execute };
    plans.set(key, plan);
    return plan;
  }

  return (request) => {
    const plan = planFor(request.query, request.operationName || undefined);
    if ('errors' in plan) return plan;
    const variables = request.variables ?? {};
    const values = getVariableValues(schema, plan.definition.variableDefinitions ?? [], variables, {
      maxErrors: MAX_REPORTED_ERRORS,
    });
    if (values.errors) return { errors: values.errors.map((e) => withCode('BAD_USER_INPUT', e)) };
    const cost = costOf(schema, plan.definition, plan.fragments, values.coerced);
    return (
      overLimit('COST_LIMIT_EXCEEDED', 'cost', cost, limits.cost) ?? {
        plan,
        variables: values.coerced,
      }
    );
  };
}

function checkDocument(
  schema: GraphQLSchema,
  query: string,
  limits: Limits,
): { document: DocumentNode; fields: number } | Refusal {
  try {
    const document = parse(query, { maxTokens: limits.tokens });
    const { depth, aliases, fields } = shapeOf(document);
    const refusal =
      overLimit('DEPTH_LIMIT_EXCEEDED', 'depth', depth, limits.depth) ??
      overLimit('ALIAS_LIMIT_EXCEEDED', 'number of aliases', aliases, limits.aliases) ??
      overLimit('COST_LIMIT_EXCEEDED', 'cost', fields, limits.cost) ??
      overLimit(
        'COST_LIMIT_EXCEEDED',
        'number of pairs of fields with one name',
        comparisonsOf(document),
        MAX_COMPARISONS,
      );
    if (refusal) return refusal;
    const errors = validate(schema, document, undefined, { maxErrors: MAX_REPORTED_ERRORS });
    if (errors.length === 0) return { document, fields };
    return { errors: errors.map((error) => withCode('GRAPHQL_VALIDATION_FAILED', error)) };
  } catch (error) {
    return { errors: [unreadable(error, limits)] };
  }
}

function unreadable(error: unknown, { tokens, depth }: Limits): GraphQLError {
  // Thousands of opening brackets exhaust the stack before anything can be measured.
  if (error instanceof RangeError) {
    return apiError('DEPTH_LIMIT_EXCEEDED', 'The operation is nested too deeply to be read.', {
      limit: depth,
    });
  }
  if (!(error instanceof GraphQLError)) throw error;
  if (!error.message.endsWith('Parsing aborted.')) return withCode('GRAPHQL_PARSE_FAILED', error);
  return apiError('TOKEN_LIMIT_EXCEEDED', `The document has over ${tokens} tokens.`, {
    limit: tokens,
  });
}

function overLimit(
  code: ErrorCode,
  measure: string,
  actual: number,
  limit: number,
): Refusal | undefined {
  if (actual <= limit) return undefined;
  const message = `The operation's ${measure} is ${actual}, and the limit is ${limit}.`;
  return { errors: [apiError(code, message, { limit, actual })] };
}

function unresolved(operationName: string | undefined): Refusal {
  const message =
    operationName === undefined
      ? 'The document must hold one operation, or operationName must choose one.'
      : `The document has no operation named "${operationName}".`;
  return { errors: [apiError('OPERATION_RESOLUTION_FAILURE', message)] };
}
