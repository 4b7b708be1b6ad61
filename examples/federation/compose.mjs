/** Reads both subgraphs' schemas from their servers, and writes the supergraph. */

import { writeFileSync } from 'node:fs';
import { composeServices } from '@theguild/federation-composition';
import { parse } from 'graphql';

const {
  FLEETPULSE_URL = 'http://127.0.0.1:4000/graphql',
  FLEETPULSE_TOKEN,
  OWNERS_URL = 'http://127.0.0.1:4001/',
} = process.env;

async function subgraph(name, url, token) {
  const response = await fetch(url, {
    method: 'POST',
    headers: {
      'content-type': 'application/json',
      ...(token && { authorization: `Bearer ${token}` }),
    },
    body: JSON.stringify({ query: '{ _service { sdl } }' }),
  });
  const { data, errors } = await response.json();
  if (errors) throw new Error(`${url} did not give its schema: ${errors[0].message}`);
  return { name, url, typeDefs: parse(data._service.sdl) };
}

const { supergraphSdl, errors } = composeServices([
  await subgraph('fleetpulse', FLEETPULSE_URL, FLEETPULSE_TOKEN),
  await subgraph('owners', OWNERS_URL),
]);
if (errors) throw new AggregateError(errors, 'The subgraphs do not compose');
writeFileSync('supergraph.graphql', supergraphSdl);
console.log('Wrote supergraph.graphql');
