import { ApolloServer, type ApolloServerPlugin } from '@apollo/server';
import {
  ApolloServerPluginCacheControlDisabled,
  ApolloServerPluginInlineTraceDisabled,
  ApolloServerPluginLandingPageDisabled,
  ApolloServerPluginSchemaReportingDisabled,
  ApolloServerPluginUsageReportingDisabled,
} from '@apollo/server/plugin/disabled';
import type { FormattedExecutionResult, GraphQLSchema } from 'graphql';
import type { Logger } from '../runtime/logger.ts';
import type { Operation } from './admission.ts';
import type { Context } from './context.ts';
import { runOperation } from './run.ts';

export interface ApolloContext {
  operation: Operation;
  execution: Context;
}

/** Admission has parsed and validated the document, in the same way as for the other transports. */
const admittedDocuments: ApolloServerPlugin<ApolloContext> = {
  requestDidStart(request) {
    Object.assign(request, { document: request.contextValue.operation.plan.document });
    return Promise.resolve();
  },
};

/**
 * Apollo's context for a gateway has a getter, which V8 keeps until a full collection, and through it
 * the whole result. Emptied, a large one dies young.
 */
function serializeAndRelease(result: FormattedExecutionResult): string {
  const json = JSON.stringify(result);
  const data = result.data ?? {};
  for (const field of Object.keys(data)) data[field] = null;
  return json;
}

/** Apollo Server for queries and mutations over HTTP. It reports to nobody, whatever is in the environment. */
export async function startApollo(
  schema: GraphQLSchema,
  logger: Logger,
): Promise<ApolloServer<ApolloContext>> {
  const apollo = new ApolloServer<ApolloContext>({
    // The gateway option is Apollo's only way to take another executor.
    gateway: {
      onSchemaLoadOrUpdate(listener) {
        listener({ apiSchema: schema, coreSupergraphSdl: '' });
        return () => {};
      },
      load: () =>
        Promise.resolve({
          async executor({ context }) {
            return runOperation(context.operation, context.execution);
          },
        }),
      stop: () => Promise.resolve(),
    },
    logger,
    documentStore: null,
    persistedQueries: false,
    // The server checks Origin, Sec-Fetch-Site and the content type for every transport.
    csrfPrevention: false,
    includeStacktraceInErrorResponses: false,
    stopOnTerminationSignals: false,
    stringifyResult: serializeAndRelease,
    plugins: [
      admittedDocuments,
      ApolloServerPluginCacheControlDisabled(),
      ApolloServerPluginInlineTraceDisabled(),
      ApolloServerPluginLandingPageDisabled(),
      ApolloServerPluginSchemaReportingDisabled(),
      ApolloServerPluginUsageReportingDisabled(),
    ],
  });
  await apollo.start();
  return apollo;
}
