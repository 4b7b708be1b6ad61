import { accessOf } from '../fleet/access.ts';
import type { Caller } from '../model/grants.ts';

/** Whether the caller may read every cluster that there is or could be. */
export function readsWholeFleet({ grants }: Caller): boolean {
  return accessOf(grants, 'read', () => undefined).everything;
}
