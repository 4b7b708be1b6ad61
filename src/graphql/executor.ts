import {
  execute,
  TypeInfo,
  getNamedType,
  isAbstractType,
  parseType,
  visit,
  visitWithTypeInfo,
} from 'graphql';
import type { DocumentNode, ExecutionResult, GraphQLSchema } from 'graphql';
import { compileQuery, isCompiledQuery } from 'graphql-jit';
import type { JsonObject } from '../model/json.ts';
import type { Context } from './context.ts';

/** Takes variables that are already coerced. */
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
 * Leaves out what graphql-jit may treat differently from graphql-js: `@skip` and `@include`, the
 * alias `__proto__`, and an object literal that is a custom scalar or sets a field with a default.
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
      ObjectField() {
        if (!types.getInputType() || types.getDefaultValue() !== undefined) suits = false;
      },
      Field() {
        if (isAbstractType(getNamedType(types.getType()))) hasAbstractField = true;
      },
    }),
  );
  // No path through the schema leads from one abstract type to another.
  return suits && fields * (hasAbstractField ? TYPES_PER_ABSTRACT_TYPE : 1) <= MAX_COMPILED_FIELDS;
}

/**
 * Declares each variable as the scalar that takes any value, so that none is coerced a second time.
 * graphql-jit's own coercion refuses an input object that leaves out a non-null field with a default.
 */
function withOpaqueVariables(document: DocumentNode): DocumentNode {
  const type = parseType('_Any');
  return visit(document, {
    VariableDefinition: (definition) => ({ ...definition, type, defaultValue: undefined }),
  });
}

/** Compiles a valid operation of `fields` expanded fields, or leaves it to the interpreter. */
export function createExecutor(
  schema: GraphQLSchema,
  source: DocumentNode,
  operationName: string | undefined,
  fields: number,
): Executor {
  const document = withOpaqueVariables(source);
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
