// `npm run lab`: real control planes on loopback, with sample workloads, until Ctrl-C.
import { Command, InvalidArgumentError } from 'commander';
import { startKubelet, type PodFate } from '../test/support/kubelet.ts';
import { startLab, type Plane } from '../test/support/lab.ts';
import { program } from '../test/support/programs.ts';

const MAX_CLUSTERS = 10;
const WORKLOADS = [
  { kind: 'Deployment', namespace: 'shop', name: 'storefront', replicas: 3 },
  { kind: 'Deployment', namespace: 'shop', name: 'checkout', replicas: 2 },
  { kind: 'StatefulSet', namespace: 'shop', name: 'orders-db', replicas: 1 },
  { kind: 'Deployment', namespace: 'kube-system', name: 'coredns', replicas: 2, app: 'kube-dns' },
  { kind: 'DaemonSet', namespace: 'kube-system', name: 'kube-proxy', app: 'kube-proxy' },
];

function manifestOf({ kind, namespace, name, replicas, app }: (typeof WORKLOADS)[number]) {
  const labels = app
    ? { 'k8s-app': app }
    : { 'app.kubernetes.io/name': name, 'backstage.io/kubernetes-id': name };
  const container = {
    name,
    image: `registry.example.com/${name}:1.0`,
    resources: { requests: { cpu: '100m', memory: '128Mi' } },
  };
  return {
    apiVersion: 'apps/v1',
    kind,
    metadata: { name, namespace, labels },
    spec: {
      replicas,
      selector: { matchLabels: labels },
      template: { metadata: { labels }, spec: { containers: [container] } },
    },
  };
}

function fate(pod: { spec: { containers: { image: string }[] } }): PodFate {
  const tags = pod.spec.containers.map(({ image }) => image.split(':').at(-1));
  if (tags.includes('missing')) return 'noImage';
  return tags.includes('crash') ? 'crash' : 'run';
}

async function populate(plane: Plane) {
  await startKubelet(plane, { fate });
  for (const workload of WORKLOADS) await plane.apply(manifestOf(workload));
}

function parseCount(text: string): number {
  if (/^\d+$/.test(text) && Number(text) >= 1 && Number(text) <= MAX_CLUSTERS) return Number(text);
  throw new InvalidArgumentError(`Give a number from 1 to ${MAX_CLUSTERS}.`);
}

const { clusters } = new Command('npm run lab --')
  .description('Starts real Kubernetes control planes on loopback, and prints a kubeconfig path.')
  .option('--clusters <count>', 'how many', parseCount, 3)
  .exitOverride(({ exitCode }) => process.exit(exitCode && 2))
  .parse()
  .opts();

// Exiting is all it takes: the servers and their files go with this process.
for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => process.exit(0));

try {
  const kubectl = program('kubectl');
  console.error(`Starting ${clusters} control plane(s)…`);
  const lab = await startLab({ planes: clusters, controllers: true });
  await Promise.all(lab.planes.map(populate));
  console.log(lab.kubeconfig);
  console.error(`
The lab is ready. Ctrl-C stops it. In another terminal:

  npm run build && node dist/cli/main.js serve --kubeconfig ${lab.kubeconfig}

No container runs. A pod gets ready, unless its image has the tag "missing" or "crash":

  ${kubectl} --kubeconfig ${lab.kubeconfig} \\
    -n shop set image deployment/checkout checkout=checkout:crash

To lose a cluster, freeze its API server with kill -STOP, and thaw it with kill -CONT:
`);
  for (const { name, url, apiserver } of lab.planes) {
    console.error(`  ${name}  ${url}  pid ${apiserver.child()?.pid}`);
  }
} catch (error) {
  console.error(error instanceof Error ? error.message : error);
  process.exit(2);
}
