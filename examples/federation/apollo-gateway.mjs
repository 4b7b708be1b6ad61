/** The same supergraph through @apollo/gateway, which serves no subscriptions. */

import { readFileSync } from 'node:fs';
import { ApolloGateway, RemoteGraphQLDataSource } from '@apollo/gateway';
import { ApolloServer } from '@apollo/server';
import { startStandaloneServer } from '@apollo/server/standalone';

process.env.APOLLO_TELEMETRY_DISABLED = 'true';

const gateway = new ApolloGateway({
  supergraphSdl: readFileSync('supergraph.graphql', 'utf8'),
  buildService: ({ name, url }) =>
    new RemoteGraphQLDataSource({
      url,
      willSendRequest({ request, context: { authorization } }) {
        if (name === 'fleetpulse' && authorization) {
          request.http.headers.set('authorization', authorization);
        }
      },
    }),
});

const { url } = await startStandaloneServer(new ApolloServer({ gateway }), {
  listen: { host: '127.0.0.1', port: Number(process.env.PORT ?? 4003) },
  context: ({ req }) => ({ authorization: req.headers.authorization }),
});
console.log(`Apollo gateway at ${url}`);
