import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseAllDocuments } from 'yaml';
import { ROOT, temporaryDirectory } from '../support/paths.ts';
import { startChild } from '../support/processes.ts';
import { program } from '../support/programs.ts';
import { writeKubeconfig } from '../support/lab.ts';

export const CHART = join(ROOT, 'deploy/helm/fleetpulse');

/** Runs helm with these values, on no cluster unless given one. Throws, with stderr, if it fails. */
export async function helm(args: string[], values = {}, kubeconfig = writeKubeconfig([])) {
  const home = temporaryDirectory('helm');
  const file = join(home, 'values.json');
  writeFileSync(file, JSON.stringify({ image: { repository: 'fleetpulse' }, ...values }));
  const child = startChild(program('helm'), [...args, '-f', file, '--kubeconfig', kubeconfig], {
    env: { HOME: home },
  });
  if ((await child.exited).code !== 0) throw new Error(`helm failed: ${child.stderr()}`);
  return child.stdout();
}

export async function render(values = {}) {
  const text = await helm(['template', 'fleetpulse', CHART], values);
  return parseAllDocuments(text).flatMap((document) => document.toJS() ?? []);
}
