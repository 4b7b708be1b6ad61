/** Baseline: the probe that the gateway makes, through client-node as it comes. */

import { Health, KubeConfig } from '@kubernetes/client-node';

export async function probe(kubeconfig: string, times: number): Promise<void> {
  const config = new KubeConfig();
  config.loadFromFile(kubeconfig);
  const health = new Health(config);
  for (let n = 0; n < times; n++) {
    if (!(await health.readyz({}))) throw new Error('The API server is not ready');
  }
}
