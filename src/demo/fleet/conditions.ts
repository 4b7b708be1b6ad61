/** RFC 3339 in whole seconds, as Kubernetes writes it. */
export function timestamp(ms = Date.now()): string {
  return new Date(ms).toISOString().replace(/\.\d+/, '');
}

/** A Lease's times must have six decimals. */
export function microTimestamp(ms: number): string {
  return new Date(ms).toISOString().replace('Z', '000Z');
}

/** `holds` is undefined for Unknown. */
export function condition(
  type: string,
  holds: boolean | undefined,
  lastTransitionTime: string,
  reason?: string,
  message?: string,
) {
  const status = holds === undefined ? 'Unknown' : holds ? 'True' : 'False';
  return { type, status, lastTransitionTime, reason, message };
}
