import { expect, it } from 'vitest';
import { couldHideMatch, parseKinds } from '../../src/cli/client/selection.ts';

it.each([
  ['managedresources', 'Forbidden', 'mr', true],
  ['healthscopes', 'Forbidden', 'scope', true],
  ['addons', 'Forbidden', 'addon', true],
  ['addons', 'Forbidden', 'deploy', false],
  ['managedresources', 'TargetNotReadable', 'mr', false],
  ['cluster', 'ClusterNotReachable', 'deploy', true],
  ['workloads/Deployment.apps', 'Forbidden', 'deploy', true],
  ['workloads/Deployment.apps', 'Forbidden', undefined, true],
  ['workloads/Deployment.apps', 'Forbidden', 'sts', false],
  ['workloads/Deployment.apps', 'Forbidden', 'cluster', false],
  ['pods', 'Forbidden', 'all', false],
])('a gap in %s (%s) could hide a match of --kind %s: %s', (what, reason, word, expected) => {
  const kinds = word === undefined ? undefined : parseKinds(word);
  expect(couldHideMatch({ what, reason }, { targets: [], kinds })).toBe(expected);
});
