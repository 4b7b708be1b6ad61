import { createHash } from 'node:crypto';
import {
  cpSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  renameSync,
  rmSync,
  symlinkSync,
} from 'node:fs';
import { homedir } from 'node:os';
import { basename, join } from 'node:path';
import { ROOT, temporaryDirectory } from '../support/paths.ts';
import { startChild } from '../support/processes.ts';

const EXAMPLE = join(ROOT, 'examples/federation');

function copyExample(to: string): void {
  cpSync(EXAMPLE, to, { recursive: true, filter: (path) => basename(path) !== 'node_modules' });
}

/** The routers are large, so they are installed apart, once for each version of the lock file. */
async function installRouters(): Promise<string> {
  const cache = join(process.env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'fleetpulse');
  const lockFile = readFileSync(join(EXAMPLE, 'package-lock.json'));
  const installed = join(
    cache,
    `routers-${createHash('sha256').update(lockFile).digest('hex').slice(0, 12)}`,
  );
  if (existsSync(installed)) return installed;

  mkdirSync(cache, { recursive: true });
  const staging = mkdtempSync(`${installed}-partial-`);
  try {
    copyExample(staging);
    const args = ['ci', '--prefix', staging, '--ignore-scripts', '--no-audit', '--no-fund'];
    const npm = startChild('npm', args, { cwd: staging });
    if ((await npm.exited).code !== 0) throw new Error(`npm ci failed:\n${npm.stderr()}`);
    if (!existsSync(installed)) renameSync(staging, installed);
  } finally {
    rmSync(staging, { recursive: true, force: true });
  }
  return installed;
}

/** A copy of examples/federation that is ready to run. */
export async function prepareExample(): Promise<string> {
  const directory = temporaryDirectory('federation');
  copyExample(directory);
  symlinkSync(join(await installRouters(), 'node_modules'), join(directory, 'node_modules'));
  return directory;
}
