/** The values that resolvers receive for the schema's types. codegen.yml maps each to its type. */

import type { CountedPage, Incident, MemberHealth } from '../fleet/fleet.ts';
import type { FreshnessChange, LogEntry, Transition } from '../model/log.ts';
import type { Capacity, Subject, SubjectOf } from '../model/subject.ts';
import type { Health } from '../model/verdict.ts';

export type ClusterSubject = SubjectOf<'CLUSTER'>;
export type AddonSubject = SubjectOf<'ADDON'>;
export type ManagedResourceSubject = SubjectOf<'MANAGED_RESOURCE'>;
export type ScopeSubject = SubjectOf<'HEALTH_SCOPE'>;
export type WorkloadSubject = SubjectOf<'WORKLOAD'>;

export type ClusterPage = CountedPage<ClusterSubject>;
export type AddonPage = CountedPage<AddonSubject>;
export type ManagedResourcePage = CountedPage<ManagedResourceSubject>;
export type ScopePage = CountedPage<ScopeSubject>;
export type WorkloadPage = CountedPage<WorkloadSubject>;
export type SubjectPage = CountedPage<Subject>;
export type IncidentPage = CountedPage<Incident>;
export type MemberPage = CountedPage<MemberHealth>;

export type TransitionSource = LogEntry<Transition>;
export type FreshnessSource = LogEntry<FreshnessChange>;
export type CapacitySource = Capacity & { observedAtMs: number };

/** Under the schema's names, so that compiled queries read its fields without calling a resolver. */
export type HealthSource = Omit<Health, 'sinceMs' | 'observedAtMs'> & {
  since: number;
  observedAt: number | undefined;
};
