import type { ApolloServer } from '@apollo/server';
import type { GraphQLSchema } from 'graphql';
import type { Limits } from '../model/settings.ts';
import { createAdmission, type Admit } from './admission.ts';
import { startApollo, type ApolloContext } from './apollo.ts';
import type { Services } from './context.ts';
import { buildApiSchema } from './schema.ts';
import { createSubscriptions, type Subscriptions } from './subscriptions.ts';

/** What HTTP, WebSocket and SSE share, so that they have the same limits and the same errors. */
export interface Api {
  schema: GraphQLSchema;
  services: Services;
  limits: Limits;
  admit: Admit;
  subscriptions: Subscriptions;
  apollo: ApolloServer<ApolloContext>;
}

export async function startApi(services: Services, limits: Limits): Promise<Api> {
  const schema = buildApiSchema();
  return {
    schema,
    services,
    limits,
    admit: createAdmission(schema, limits),
    subscriptions: createSubscriptions(schema, services, limits.subscriptionsPerCaller),
    apollo: await startApollo(schema, services.logger),
  };
}
