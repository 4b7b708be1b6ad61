import { buildSchema, parse, validate } from 'graphql';
import { readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import * as operations from '../../fleetpulse-node/src/operations';

const schema = buildSchema(
  readFileSync(new URL('../../../schema.graphql', import.meta.url), 'utf8'),
  {
    assumeValidSDL: true,
  },
);

// The generator checks all documents together, so it misses a fragment that one lacks or never uses.
it.each(Object.entries(operations))('%s is valid as it is sent', (_, { document }) => {
  expect(validate(schema, parse(document))).toEqual([]);
});
