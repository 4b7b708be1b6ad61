/** What is watched and grouped without any configuration. */

import type { AddonDefinition, ScopeDefinition, WorkloadKind } from '../model/settings.ts';

export const DEFAULT_WORKLOAD_KINDS: readonly WorkloadKind[] = [
  { group: 'apps', kind: 'Deployment' },
  { group: 'apps', kind: 'StatefulSet' },
  { group: 'apps', kind: 'DaemonSet' },
  { group: 'batch', kind: 'CronJob' },
];

export const DEFAULT_SCOPES: readonly ScopeDefinition[] = [
  { groupBy: 'backstage.io/kubernetes-id' },
  { groupBy: 'app.kubernetes.io/name' },
];

const NAME = 'app.kubernetes.io/name';
const CALICO_PARTS = '(calico-node,calico-typha,calico-kube-controllers)';

/**
 * Labels of the Deployment or DaemonSet itself, which often differ from those of its pods. A
 * project's plain manifests and its chart seldom agree, hence several selectors for one name.
 */
export const DEFAULT_ADDONS: readonly AddonDefinition[] = [
  { name: 'coredns', selector: 'k8s-app in (kube-dns,coredns)' },
  { name: 'coredns', selector: `${NAME}=coredns` },
  { name: 'node-local-dns', selector: 'k8s-app=node-local-dns' },
  { name: 'kube-proxy', selector: 'k8s-app=kube-proxy' },
  { name: 'kube-proxy', selector: 'component=kube-proxy', namespace: 'kube-system' },
  { name: 'metrics-server', selector: 'k8s-app=metrics-server' },
  { name: 'metrics-server', selector: `${NAME} in (metrics-server,rke2-metrics-server)` },
  { name: 'cert-manager', selector: `${NAME} in (cert-manager,cainjector)` },
  // Its webhook is named just `webhook`, as are those of other projects.
  { name: 'cert-manager', selector: `${NAME}=webhook,app.kubernetes.io/instance=cert-manager` },
  { name: 'cert-manager', selector: `${NAME}=webhook`, namespace: 'cert-manager' },

  { name: 'cilium', selector: 'k8s-app in (cilium,cilium-envoy)' },
  { name: 'cilium', selector: 'io.cilium/app=operator' },
  { name: 'calico', selector: `k8s-app in ${CALICO_PARTS}` },
  { name: 'calico', selector: `${NAME} in ${CALICO_PARTS}` },
  { name: 'calico', selector: 'k8s-app=tigera-operator' },
  { name: 'canal', selector: 'k8s-app=canal' },
  { name: 'flannel', selector: 'app=flannel' },
  { name: 'aws-vpc-cni', selector: 'k8s-app=aws-node' },
  { name: 'kindnet', selector: 'app=kindnet' },
  { name: 'antrea', selector: 'app=antrea' },
  { name: 'kube-router', selector: 'k8s-app=kube-router' },

  {
    name: 'ingress-nginx',
    selector: `${NAME} in (ingress-nginx,rke2-ingress-nginx),app.kubernetes.io/component!=admission-webhook`,
  },
  { name: 'nginx-ingress', selector: `${NAME}=nginx-ingress` },
  { name: 'traefik', selector: `${NAME} in (traefik,rke2-traefik)` },
  { name: 'contour', selector: `${NAME}=contour` },
  { name: 'contour', selector: 'app in (contour,envoy)', namespace: 'projectcontour' },
  { name: 'haproxy-ingress', selector: `${NAME} in (haproxy-ingress,kubernetes-ingress)` },
  { name: 'haproxy-ingress', selector: 'run=haproxy-ingress' },
  { name: 'aws-load-balancer-controller', selector: `${NAME}=aws-load-balancer-controller` },
];
