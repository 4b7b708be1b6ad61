import { ApolloServer, type ApolloServerPlugin } from '@apollo/server';
import {
  ApolloServerPluginCacheControlDisabled,
  ApolloServerPluginInlineTraceDisabled,
  ApolloServerPluginLandingPageDisabled,
  ApolloServerPluginSchemaReportingDisabled,
  ApolloServerPluginUsageReportingDisabled,
} from '@apollo/server/plugin/disabled';
import type { GraphQLSchema } from 'graphql';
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
    stringifyResult: (result) => JSON.stringify(result),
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
