import { asObject, type JsonObject } from '../model/json.ts';
import { createBackoff } from '../runtime/backoff.ts';
import { sleep } from '../runtime/waiting.ts';
import { statusOf } from './errors.ts';
import type { KubeClient } from './types.ts';

const MAX_TRIES = 8;

/**
 * Reads the object at `path`, and writes what `change` makes of it to its status subresource.
 * `change` returns the whole object, or undefined to write nothing. After a conflict it is
 * called again with the newer object. Resolves with whether anything was written.
 */
export async function updateStatus(
  client: KubeClient,
  path: string,
  change: (current: JsonObject) => JsonObject | undefined,
  signal?: AbortSignal,
): Promise<boolean> {
  const backoff = createBackoff(20, 1000);
  for (let tries = 1; ; tries++) {
    const current = await client.json({ path, signal });
    const { resourceVersion } = asObject(current.metadata);
    const changed = change(current);
    if (!changed) return false;
    const metadata = { ...asObject(changed.metadata ?? current.metadata), resourceVersion };
    const body = { ...current, ...changed, metadata };
    try {
      await client.json({ method: 'PUT', path: `${path}/status`, body, signal });
      return true;
    } catch (error) {
      if (statusOf(error) !== 409 || tries === MAX_TRIES) throw error;
    }
    await sleep(backoff.nextMs(), signal);
  }
}
