/** A second subgraph. It adds an owner to Fleetpulse's Cluster, and refers to clusters by name. */

import { ApolloServer } from '@apollo/server';
import { startStandaloneServer } from '@apollo/server/standalone';
import { buildSubgraphSchema } from '@apollo/subgraph';
import { parse } from 'graphql';

const typeDefs = parse(`
  extend schema @link(url: "https://specs.apollo.dev/federation/v2.3", import: ["@key"])

  type Cluster @key(fields: "name") {
    name: String!
    owner: Team
  }

  type Team {
    name: String!
    channel: String!
  }

  type Query {
    "Starts in this subgraph, so the router asks Fleetpulse for the rest by key."
    ownedCluster(name: String!): Cluster
  }
`);

const PRODUCTION = { name: 'production', channel: '#production' };
const PLATFORM = { name: 'platform', channel: '#platform' };

const resolvers = {
  Cluster: { owner: ({ name }) => (name.startsWith('prod') ? PRODUCTION : PLATFORM) },
  Query: { ownedCluster: (_root, { name }) => ({ name }) },
};

const server = new ApolloServer({ schema: buildSubgraphSchema([{ typeDefs, resolvers }]) });
const { url } = await startStandaloneServer(server, {
  listen: { host: '127.0.0.1', port: Number(process.env.PORT ?? 4001) },
});
console.log(`Owners subgraph at ${url}`);
