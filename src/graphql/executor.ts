import { execute, TypeInfo, getNamedType, isAbstractType, visit, visitWithTypeInfo } from 'graphql';
import type { DocumentNode, ExecutionResult, GraphQLSchema } from 'graphql';
import { compileQuery, isCompiledQuery } from 'graphql-jit';
import type { JsonObject } from '../model/json.ts';
import type { Context } from './context.ts';

export type Executor = (
  root: unknown,
  context: Context,
  variables: JsonObject,
) => ExecutionResult | Promise<ExecutionResult>;

/** Compiling takes time and memory for each expanded field, and blocks the process meanwhile. */
const MAX_COMPILED_FIELDS = 1500;
/** What is selected on an interface or a union is compiled once for each of its types. */
const TYPES_PER_ABSTRACT_TYPE = 5;

/**
 * graphql-jit gets `@skip` and `@include` wrong in a fragment that is spread twice, and writes
 * results into ordinary objects, where the key `__proto__` is special.
 */
function suitsCompiler(schema: GraphQLSchema, document: DocumentNode, fields: number): boolean {
  const types = new TypeInfo(schema);
  let suits = true;
  let hasAbstractField = false;
  visit(
    document,
    visitWithTypeInfo(types, {
      Directive() {
        suits = false;
      },
      Name({ value }) {
        if (value === '__proto__') suits = false;
      },
      Field() {
        if (isAbstractType(getNamedType(types.getType()))) hasAbstractField = true;
      },
    }),
  );
  // No path through the schema leads from one abstract type to another.
  return suits && fields * (hasAbstractField ? TYPES_PER_ABSTRACT_TYPE : 1) <= MAX_COMPILED_FIELDS;
}

/** Compiles a valid operation of `fields` expanded fields, or leaves it to the interpreter. */
export function createExecutor(
  schema: GraphQLSchema,
  document: DocumentNode,
  operationName: string | undefined,
  fields: number,
): Executor {
  if (suitsCompiler(schema, document, fields)) {
    // Resolvers are typed, so strings, numbers and enums need no second check on their way out.
    const compiled = compileQuery(schema, document, operationName, {
      disableLeafSerialization: true,
    });
    if (isCompiledQuery(compiled)) return compiled.query;
  }
  return (rootValue, contextValue, variableValues) =>
    execute({ schema, document, operationName, rootValue, contextValue, variableValues });
}
