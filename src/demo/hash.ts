/** Stable stand-ins for randomness, so that an object comes out the same each time it is built. */

/** The letters of Kubernetes' generated names. */
const ALPHABET = 'bcdfghjklmnpqrstvwxz2456789';

/** An unsigned 32-bit FNV-1a hash. A fleet's first lists need millions, too many for SHA. */
export function hashOf(text: string, start = 0x811c9dc5): number {
  let hash = start;
  for (let at = 0; at < text.length; at++) hash = Math.imul(hash ^ text.charCodeAt(at), 0x01000193);
  return (hash ^ (hash >>> 15)) >>> 0;
}

export function hexOf(text: string): string {
  let hex = '';
  for (let hash = hashOf(text); hex.length < 32; hash = hashOf(text, hash)) {
    hex += hash.toString(16).padStart(8, '0');
  }
  return hex;
}

export function uidOf(text: string): string {
  const hex = hexOf(text);
  return `${hex.slice(0, 8)}-${hex.slice(8, 12)}-4${hex.slice(13, 16)}-a${hex.slice(17, 20)}-${hex.slice(20)}`;
}

/** Five letters, as at the end of a pod's name. One text's indexes do not collide. */
export function suffixOf(text: string, index = 0): string {
  let suffix = '';
  // The step shares no factor with the alphabet's size.
  for (let rest = hashOf(text) + index * 5_764_801; suffix.length < 5;) {
    suffix += ALPHABET.charAt(rest % ALPHABET.length);
    rest = Math.floor(rest / ALPHABET.length);
  }
  return suffix;
}
