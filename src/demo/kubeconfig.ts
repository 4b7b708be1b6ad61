import { mkdir, writeFile } from 'node:fs/promises';
import { resolve } from 'node:path';
import type { SimulatedCluster } from './fleet/cluster.ts';

/** Writes a context for each cluster, as JSON, which is also YAML. Gives the file's path. */
export async function writeKubeconfig(
  directory: string,
  clusters: readonly SimulatedCluster[],
  certificate: string,
): Promise<string> {
  const authority = btoa(certificate);
  const kubeconfig = {
    apiVersion: 'v1',
    kind: 'Config',
    'current-context': clusters[0]?.plan.name,
    contexts: clusters.map(({ plan: { name } }) => ({
      name,
      context: { cluster: name, user: name },
    })),
    users: clusters.map(({ plan: { name }, token }) => ({ name, user: { token } })),
    clusters: clusters.map(({ plan: { name }, port }) => ({
      name,
      cluster: { server: port?.url, 'certificate-authority-data': authority },
    })),
  };
  const path = resolve(directory, 'simulated-fleet.kubeconfig');
  await mkdir(directory, { recursive: true });
  await writeFile(path, JSON.stringify(kubeconfig, null, 2), { mode: 0o600 });
  return path;
}
