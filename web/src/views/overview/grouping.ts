interface Labelled {
  labels: readonly { key: string; value: string }[];
}

/** A label with more values than this would break the map into crumbs. */
const MAX_GROUPS = 24;
const PREFERRED_KEY = /(^|\/)(region|env|environment)$/;

/** The label keys that divide these clusters usefully, the likeliest first. */
export function groupingKeys(clusters: readonly Labelled[]): string[] {
  const valuesByKey = new Map<string, Set<string>>();
  for (const { key, value } of clusters.flatMap(({ labels }) => labels)) {
    valuesByKey.set(key, (valuesByKey.get(key) ?? new Set<string>()).add(value));
  }
  const limit = Math.min(MAX_GROUPS, clusters.length / 2);
  const preferred = (key: string) => Number(PREFERRED_KEY.test(key));
  return [...valuesByKey]
    .filter(([, values]) => values.size > 1 && values.size <= limit)
    .map(([key]) => key)
    .toSorted((a, b) => preferred(b) - preferred(a) || a.localeCompare(b));
}

/** Groups by a label's value, in order. Clusters without the label come last, under undefined. */
export function groupByLabel<Cluster extends Labelled>(
  clusters: readonly Cluster[],
  key: string | undefined,
): [value: string | undefined, clusters: Cluster[]][] {
  const groups = Map.groupBy(
    clusters,
    ({ labels }) => labels.find((label) => label.key === key)?.value,
  );
  return [...groups].toSorted(([a], [b]) => {
    if (a === undefined || b === undefined) return a === undefined ? 1 : -1;
    return a.localeCompare(b);
  });
}
