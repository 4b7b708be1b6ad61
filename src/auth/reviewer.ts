import type { KubeClient } from '../kube/types.ts';
import { isObject, type JsonObject } from '../model/json.ts';
import { unlessAborted } from '../runtime/waiting.ts';

/** Without a name: the cluster that the gateway runs in. The client stays its giver's to close. */
export type ClientFor = (cluster: string | undefined) => KubeClient | undefined;

const REVIEWS = {
  TokenReview: { apiVersion: 'authentication.k8s.io/v1', resource: 'tokenreviews' },
  SubjectAccessReview: { apiVersion: 'authorization.k8s.io/v1', resource: 'subjectaccessreviews' },
} as const;

/** Posts a review and gives its status. Rejects by the signal, even while credentials are awaited. */
export type Reviewer = (
  kind: keyof typeof REVIEWS,
  spec: JsonObject,
  signal: AbortSignal,
) => Promise<JsonObject>;

export function createReviewer(clientFor: ClientFor, cluster: string | undefined): Reviewer {
  return async (kind, spec, signal) => {
    signal.throwIfAborted();
    const client = clientFor(cluster);
    if (!client) {
      throw new Error(
        cluster === undefined
          ? `The gateway does not run in a cluster. Set "cluster" to the context that answers a ${kind}`
          : `There is no context named "${cluster}" to answer a ${kind}`,
      );
    }
    const { apiVersion, resource } = REVIEWS[kind];
    const asking = client.json({
      method: 'POST',
      path: `/apis/${apiVersion}/${resource}`,
      body: { apiVersion, kind, spec },
      signal,
    });
    const answer = await unlessAborted(asking, signal, undefined);
    signal.throwIfAborted();
    if (!isObject(answer?.status)) throw new Error(`The answer to a ${kind} has no status`);
    return answer.status;
  };
}
