import type { ExecutionResult } from 'graphql';
import type { Operation } from './admission.ts';
import type { Context } from './context.ts';
import { presentError } from './errors.ts';

/** One fault can fail a field of every item of a page. */
const MAX_ERRORS = 100;

/** Executes an operation. The result's errors are fit for a client. */
export function runOperation(
  { plan, variables }: Operation,
  context: Context,
  root?: unknown,
): ExecutionResult | Promise<ExecutionResult> {
  const result = plan.execute(root, context, variables);
  return result instanceof Promise
    ? result.then((settled) => present(settled, context))
    : present(result, context);
}

function present(result: ExecutionResult, context: Context): ExecutionResult {
  if (!result.errors && !context.warning) return result;
  context.cacheable = false;
  const errors = (result.errors ?? [])
    .slice(0, MAX_ERRORS)
    .map((error) => presentError(error, context.services.logger));
  if (context.warning) errors.push(context.warning);
  return { errors, data: result.data };
}
