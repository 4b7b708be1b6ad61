import pLimit from 'p-limit';
import { messageOf } from '../model/errors.ts';
import { asObject, asString, isObject } from '../model/json.ts';
import { withDeadline } from '../runtime/waiting.ts';
import type { Address } from './bearer.ts';
import { unauthenticated, unavailable, type Identity } from './identity.ts';
import type { Reviewer } from './reviewer.ts';

/** `address` is undefined for a token that is not a JWT, and so does not say whom it is for. */
export type TokenReview = (token: string, address: Address | undefined) => Promise<Identity>;

const TIMEOUT_MS = 5000;
const CONCURRENCY = 16;

export function createTokenReview(audience: string, review: Reviewer): TokenReview {
  const limit = pLimit(CONCURRENCY);

  async function ask(token: string) {
    try {
      // The deadline covers the wait in the queue: those ahead of it end no later.
      return await withDeadline(TIMEOUT_MS, undefined, (signal) =>
        limit(() => review('TokenReview', { token, audiences: [audience] }, signal)),
      );
    } catch (error) {
      // A proxy's error page may quote the request.
      const cause = new Error(messageOf(error).replaceAll(token, '[token]'));
      throw unavailable('Kubernetes cannot be asked to review the token', cause);
    }
  }

  return async (token, address) => {
    // A token that was made for someone else is not ours to pass on.
    if (address && !address.audiences.includes(audience)) throw unauthenticated();
    const status = await ask(token);
    const { username, uid, groups, extra } = asObject(status.user);
    const name = asString(username);
    // A server that ignores audiences confirms any token, and leaves this list out.
    const isForUs = Array.isArray(status.audiences) && status.audiences.includes(audience);
    if (status.authenticated !== true || !isForUs || !name) throw unauthenticated();
    return {
      name: `kubernetes:${name}`,
      grants: [],
      user: {
        username: name,
        groups: [groups].flat().filter((group) => typeof group === 'string'),
        uid: asString(uid),
        extra: isObject(extra) ? extra : undefined,
      },
      expiresAtMs: address?.expiresAtMs,
    };
  };
}
