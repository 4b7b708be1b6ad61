import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const ROOT = fileURLToPath(new URL('../..', import.meta.url));

/** A file of the compiled program: this run's build under vitest, otherwise dist/. */
export function builtFile(relative: string): string {
  return join(process.env.FLEETPULSE_TEST_BUILD ?? join(ROOT, 'dist'), relative);
}

let scratch: string | undefined;

/** A new empty folder that is removed with the test run, or else when the process exits. */
export function temporaryDirectory(prefix = 'test'): string {
  scratch ??= process.env.FLEETPULSE_TEST_SCRATCH ?? createScratch();
  return mkdtempSync(join(scratch, `${prefix}-`));
}

/** A folder for temporary folders, removed when this process exits. */
export function createScratch(): string {
  const directory = mkdtempSync(join(tmpdir(), 'fleetpulse-'));
  process.once('exit', () => rmSync(directory, { recursive: true, force: true, maxRetries: 5 }));
  return directory;
}
