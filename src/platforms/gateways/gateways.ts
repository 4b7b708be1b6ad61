import type { NameClaims, Unit } from '../../model/work.ts';
import type { Problem } from '../../model/verdict.ts';
import type { ClusterDirectory, Services } from '../platform.ts';

export interface Regions {
  units: readonly Unit[];
  states(): readonly { name: string; connected: boolean; problem?: Problem }[];
}

export function createRegions(
  _options: { gatewayId: string; claims: NameClaims; directory: ClusterDirectory },
  _services: Services,
): Regions {
  return { units: [], states: () => [] };
}
