import { setMaxListeners } from 'node:events';
import type { Subject } from '../model/subject.ts';
import type { Rechecker } from '../model/work.ts';
import type { Logger } from '../runtime/logger.ts';
import { withDeadline } from '../runtime/waiting.ts';
import type { Access } from './access.ts';
import type { RecheckOutcome } from './fleet.ts';
import type { ChargeRecheck } from './recheck-limits.ts';
import { reaches } from './redact.ts';

const MAX_LOGGED_IDS = 20;

const FORBIDDEN: RecheckOutcome = {
  refusal: { code: 'FORBIDDEN', message: 'You may read this subject, but not recheck it' },
};

export interface RecheckDesk {
  rechecker: Rechecker;
  charge: ChargeRecheck;
  logger: Logger;
}

/** Applies the caller's grants and limits, and asks for one check of each cluster's subjects. */
export async function recheckFor(
  { rechecker, charge, logger }: RecheckDesk,
  caller: { name: string; access: Access },
  subjects: readonly Subject[],
  waitMs: number,
): Promise<RecheckOutcome[]> {
  const batches = new Map<string | Subject, Subject[]>();
  for (const subject of subjects) {
    if (!reaches(caller.access, subject)) continue;
    const key = subject.clusterName ?? subject;
    const batch = batches.get(key) ?? [];
    batches.set(key, batch);
    batch.push(subject);
  }
  const outcomes = new Map<Subject, RecheckOutcome>();
  await withDeadline(waitMs, waitMs === 0 ? AbortSignal.abort() : undefined, (signal) => {
    setMaxListeners(0, signal);
    const checks = [...batches].map(async ([key, batch]) => {
      const refusal = charge(caller.name, clustersOf(key));
      const outcome = refusal ? { refusal } : { completed: await rechecker.recheck(batch, signal) };
      for (const subject of batch) outcomes.set(subject, outcome);
    });
    logger.info(
      {
        caller: caller.name,
        count: subjects.length,
        subjectIds: subjects.slice(0, MAX_LOGGED_IDS).map(({ id }) => id),
      },
      'Recheck requested',
    );
    return Promise.all(checks);
  });
  return subjects.map((subject) => outcomes.get(subject) ?? FORBIDDEN);
}

function clustersOf(key: string | Subject): string[] {
  if (typeof key === 'string') return [key];
  return key.kind === 'HEALTH_SCOPE' ? (key.places ?? []).map(([name]) => name) : [];
}
