import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { isInstalled } from '../../scripts/preparation.mjs';
import { temporaryDirectory } from '../support/paths.ts';

const LOCKED = {
  '': { version: '0.1.0' },
  'node_modules/a': { version: '1.0.0' },
  'node_modules/a-darwin': { version: '1.0.0', optional: true },
};

it.each([
  ['a new clone', undefined, false],
  ['a missing package', {}, false],
  ['another version', { 'node_modules/a': { version: '0.9.0' } }, false],
  ["all but another platform's binary", { 'node_modules/a': { version: '1.0.0' } }, true],
])('tells whether an install is needed for %s', (_case, packages, installed) => {
  const root = temporaryDirectory();
  writeFileSync(join(root, 'package-lock.json'), JSON.stringify({ packages: LOCKED }));
  if (packages) {
    mkdirSync(join(root, 'node_modules'));
    writeFileSync(join(root, 'node_modules/.package-lock.json'), JSON.stringify({ packages }));
  }
  expect(isInstalled(root)).toBe(installed);
});
