import { createHash } from 'node:crypto';

/**
 * The units that fall to one replica, by rendezvous hashing: every replica reaches the same answer
 * alone, and when one comes or goes only its own share moves.
 */
export function shareOf(
  replicaId: string,
  replicaIds: readonly string[],
  units: readonly string[],
): string[] {
  const others = replicaIds.filter((id) => id !== replicaId);
  if (others.length === 0) return [...units];
  return units.filter((unit) => {
    const ours = weightOf(replicaId, unit);
    return others.every((other) => weightOf(other, unit) < ours);
  });
}

function weightOf(replicaId: string, unit: string): string {
  return createHash('sha256').update(`${replicaId}\n${unit}`).digest('hex');
}
