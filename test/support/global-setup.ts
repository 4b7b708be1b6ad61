import { spawnSync } from 'node:child_process';
import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { createScratch, ROOT } from './paths.ts';

/**
 * Compiles src for this run alone, so that tests spawn the command as it ships and never a stale
 * dist/. The folder is beside dist/ because the program finds the package's files from there.
 */
export function setup() {
  const build = join(ROOT, `.test-build-${process.pid}`);
  const remove = () => rmSync(build, { recursive: true, force: true });
  process.once('exit', remove);
  const tsc = join(ROOT, 'node_modules/typescript/bin/tsc');
  const { stdout, stderr } = spawnSync(
    process.execPath,
    [tsc, '--noCheck', '--declaration', 'false', '--outDir', build],
    { cwd: ROOT, encoding: 'utf8' },
  );
  // A file with a syntax error fails the tests that load it, and no others.
  process.stderr.write(stdout + stderr);
  if (!existsSync(build)) throw new Error('tsc compiled nothing');
  process.env.FLEETPULSE_TEST_BUILD = build;
  process.env.FLEETPULSE_TEST_SCRATCH = createScratch();
  return remove;
}
