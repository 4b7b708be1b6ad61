import { readFileSync } from 'node:fs';
import { buildSubgraphSchema } from '@apollo/subgraph';
import { parse, type GraphQLSchema } from 'graphql';
import { packagePath } from '../runtime/package.ts';
import { entityResolvers } from './resolvers/entities.ts';
import { healthResolvers } from './resolvers/health.ts';
import { logResolvers, subscriptionResolvers } from './resolvers/log.ts';
import { mutationResolvers } from './resolvers/mutation.ts';
import { pageResolvers } from './resolvers/pages.ts';
import { queryResolvers } from './resolvers/query.ts';
import { subjectResolvers } from './resolvers/subjects.ts';
import { DateTime } from './scalars.ts';

/** The executable Federation 2 subgraph of schema.graphql. */
export function buildApiSchema(): GraphQLSchema {
  const typeDefs = parse(readFileSync(packagePath('schema.graphql'), 'utf8'));
  const resolvers = {
    DateTime,
    ...healthResolvers,
    ...subjectResolvers,
    ...pageResolvers,
    ...logResolvers,
    ...mutationResolvers,
    ...subscriptionResolvers,
    ...entityResolvers,
    Query: { ...queryResolvers.Query, ...entityResolvers.Query },
  };
  return buildSubgraphSchema([{ typeDefs, resolvers }]);
}
