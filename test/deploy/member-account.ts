import { execFile } from 'node:child_process';
import { readFileSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { ROOT, temporaryDirectory } from '../support/paths.ts';
import { startChild } from '../support/processes.ts';
import { program } from '../support/programs.ts';

/** Runs the manual's commands for a member against this plane, and gives the kubeconfig they make. */
export async function makeMemberAccount(plane): Promise<string> {
  const page = readFileSync(join(ROOT, 'docs/deploying.md'), 'utf8');
  const [, commands] = /```sh\nNAME=.*?\n(.*?)```/s.exec(page);
  const cwd = temporaryDirectory('member');
  symlinkSync(join(ROOT, 'deploy'), join(cwd, 'deploy'));
  const env = {
    NAME: plane.name,
    HOME: cwd,
    KUBECONFIG: plane.kubeconfig,
    PATH: `${dirname(program('kubectl'))}:${process.env.PATH}`,
  };
  const controller = startTokenController(plane);
  try {
    await promisify(execFile)('sh', ['-ec', commands], { cwd, env });
  } finally {
    await controller.kill();
  }
  return readFileSync(join(cwd, 'members.yaml'), 'utf8');
}

/** It fills in the account's Secret, and needs the API server's own key to do so. */
function startTokenController(plane) {
  const flags: string[] = plane.apiserver.child().process.spawnargs;
  const valueOf = (name) => flags.find((flag) => flag.startsWith(`--${name}=`))?.split('=')[1];
  return startChild(
    program('kube-controller-manager'),
    [
      `--kubeconfig=${plane.kubeconfig}`,
      '--leader-elect=false',
      '--secure-port=0',
      '--controllers=serviceaccount-token',
      `--service-account-private-key-file=${valueOf('service-account-signing-key-file')}`,
      `--root-ca-file=${valueOf('client-ca-file')}`,
    ],
    { env: {} },
  );
}
