import type { NameClaims } from '../../model/work.ts';
import type { ClusterDirectory, Platform, Services } from '../platform.ts';

export function withHubs(
  contexts: ClusterDirectory,
  _claims: NameClaims,
  _services: Services,
): { directory: ClusterDirectory; platforms: readonly Platform[] } {
  return { directory: contexts, platforms: [] };
}
