import { describe, it } from 'vitest';
import { findProgram, howToGet, type Program } from './programs.ts';

const BUNDLES: Record<string, Program[]> = {
  kubernetes: ['etcd', 'kube-apiserver'],
  controllers: ['etcd', 'kube-apiserver', 'kube-controller-manager'],
  postgresql: ['postgres', 'initdb'],
};

type Need = 'kubernetes' | 'controllers' | 'postgresql' | Program;

/**
 * `describeWith('kubernetes')('name', () => {…})` is a `describe` that needs outside programs.
 * Without them the suite is skipped, saying how to get them; under CI=true it fails instead.
 */
export function describeWith(...needs: Need[]): (name: string, suite: () => void) => void {
  const missing = needs
    .flatMap((need) => BUNDLES[need] ?? [need as Program])
    .find((name) => findProgram(name) === undefined);
  if (missing === undefined) return (name, suite) => describe(name, suite);
  return (name, suite) => {
    if (process.env.CI === 'true') {
      it(name, () => {
        throw new Error(`${howToGet(missing)} With CI=true, no test may be skipped for that.`);
      });
    } else {
      process.stderr.write(`Skipping "${name}": ${howToGet(missing)}\n`);
      describe.skip(name, suite);
    }
  };
}
