/** An RBAC rule, for a ClusterRole or, with a namespace, for a Role there. */
export type Rule = { verbs: readonly string[] } & (
  | {
      apiGroups: readonly string[];
      resources: readonly string[];
      resourceNames?: readonly string[];
      namespace?: string;
    }
  | { nonResourceURLs: readonly string[] }
);

/** The outcome of one check. `-o json` prints it as it is. */
export interface Finding {
  check: string;
  /** A warning is about something that the gateway can work without. */
  result: 'ok' | 'warning' | 'error';
  message: string;
  /** How to mend it. */
  fix?: string;
  /** What to grant, where that is the fix. */
  rules?: readonly Rule[];
}

/** The findings about one thing. */
export interface Section {
  kind: 'configuration' | 'cluster' | 'gateway';
  name: string;
  findings: Finding[];
}

export function ok(check: string, message: string): Finding {
  return { check, result: 'ok', message };
}

export function warning(check: string, message: string, fix?: string): Finding {
  return { check, result: 'warning', message, fix };
}

export function failure(check: string, message: string, fix?: string): Finding {
  return { check, result: 'error', message, fix };
}

export function resultOf(findings: readonly Finding[]): Finding['result'] {
  const has = (wanted: Finding['result']) => findings.some(({ result }) => result === wanted);
  return (['error', 'warning'] as const).find(has) ?? 'ok';
}
