/** Baseline: the same schema on Apollo Server's defaults. Its one resolver has the answer ready. */

import { readFileSync } from 'node:fs';
import { ApolloServer } from '@apollo/server';
import { startStandaloneServer } from '@apollo/server/standalone';
import { buildSubgraphSchema } from '@apollo/subgraph';
import { parse } from 'graphql';

export async function serve(answer: string): Promise<string> {
  const { clusters } = JSON.parse(answer).data;
  const typeDefs = parse(readFileSync(new URL('../../schema.graphql', import.meta.url), 'utf8'));
  const schema = buildSubgraphSchema([
    { typeDefs, resolvers: { Query: { clusters: () => clusters } } },
  ]);
  const listen = { host: '127.0.0.1', port: 0 };
  const { url } = await startStandaloneServer(new ApolloServer({ schema }), { listen });
  return new URL(url).origin;
}
