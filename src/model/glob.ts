/**
 * Matches a name against a pattern in which `*` is any run of characters and `?` any one.
 * Unlike in file globs, `/` is an ordinary character: context names are often ARNs.
 */
export function matchesGlob(pattern: string, name: string): boolean {
  let at = 0;
  let patternAt = 0;
  let lastStar = -1;
  let resumeAt = 0;
  while (at < name.length) {
    const symbol = pattern[patternAt];
    if (symbol === '*') {
      lastStar = patternAt++;
      resumeAt = at;
    } else if (symbol === '?' || symbol === name[at]) {
      patternAt++;
      at++;
    } else if (lastStar >= 0) {
      patternAt = lastStar + 1;
      at = ++resumeAt;
    } else {
      return false;
    }
  }
  while (pattern[patternAt] === '*') patternAt++;
  return patternAt === pattern.length;
}

export function matchesAnyGlob(patterns: readonly string[], name: string): boolean {
  return patterns.some((pattern) => matchesGlob(pattern, name));
}
