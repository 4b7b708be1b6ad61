import { FleetpulseError } from '../../model/errors.ts';

/** A gateway, and what is needed to be let in. */
export interface Address {
  url: URL;
  token?: string;
  /** PEM. Without it, the authorities that Node trusts. */
  ca?: string;
}

/** No error quotes either value: a URL can hold a password. */
export function addressOf(urlText: string, tokenText: string | undefined): Address {
  const text = urlText.includes('://') ? urlText.trim() : `http://${urlText.trim()}`;
  const url = /^https?:/i.test(text) && URL.canParse(text) ? new URL(text) : undefined;
  if (!url || url.username || url.password) {
    throw new FleetpulseError(
      'INVALID_INPUT',
      '--url (or FLEETPULSE_URL) must be an http:// or https:// URL without a user or password',
    );
  }
  if (url.pathname === '/') url.pathname = '/graphql';
  const token = tokenText?.trim().replace(/^Bearer\s+/i, '') || undefined;
  if (token !== undefined && !/^[!-~]+$/.test(token)) {
    throw new FleetpulseError('INVALID_INPUT', 'The token must be one word of printable ASCII');
  }
  return { url, token };
}

/** For messages. The query is left out, since a proxy's key may be in it. */
export function placeOf({ url }: Address): string {
  return url.origin + url.pathname;
}
