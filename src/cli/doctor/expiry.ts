import { X509Certificate } from 'node:crypto';
import { formatAge } from '../terminal.ts';
import { failure, ok, warning, type Finding } from './finding.ts';

const WARN_WITHIN_MS = 14 * 86_400_000;

/** `pem` must hold a certificate. */
export function checkExpiry(check: string, what: string, pem: string, nowMs: number): Finding {
  const leftMs = Date.parse(new X509Certificate(pem).validTo) - nowMs;
  if (leftMs <= 0) return failure(check, `${what} expired ${formatAge(-leftMs)} ago`, 'Renew it.');
  const message = `${what} expires in ${formatAge(leftMs)}`;
  return leftMs < WARN_WITHIN_MS ? warning(check, message, 'Renew it.') : ok(check, message);
}
