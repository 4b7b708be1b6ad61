import { asObjects, asTimeMs } from '../../model/json.ts';
import { countOf } from '../../model/text.ts';
import { first, pausedBy, when } from '../checks.ts';
import { finding } from '../finding.ts';
import type { Finding, KindRules } from '../finding.ts';
import { awaiting, byDeadline, MINUTE_MS } from '../lifecycle.ts';
import { counter, textOf } from '../resource.ts';
import type { Resource } from '../resource.ts';

const LONG_RUN_MS = 60 * MINUTE_MS;

export const batchRules: KindRules = {
  'batch/Job': {
    statusOptional: true,
    read: first(
      when('Failed', 'True', 'UNHEALTHY'),
      when('FailureTarget', 'True', 'UNHEALTHY'),
      when('Complete', 'True', 'HEALTHY'),
      pausedBy('suspend'),
      runningJob,
    ),
  },
  'batch/CronJob': { statusOptional: true, suspended: pausedBy('suspend'), read: cronJob },
};

function runningJob(resource: Resource): Finding[] {
  const { status } = resource;
  if (Object.keys(status).length === 0) return [awaiting(resource)];
  const pods = ['active', 'succeeded', 'failed'].map((key) => `${counter(status[key])} ${key}`);
  return [finding('PROGRESSING', 'JobRunning', `It has not completed. Pods: ${pods.join(', ')}`)];
}

/** A CronJob records no failures: a run has failed when it is over and left no success behind. */
function cronJob(resource: Resource): Finding[] {
  const { status, live } = resource;
  const scheduledMs = asTimeMs(status.lastScheduleTime);
  const succeededMs = asTimeMs(status.lastSuccessfulTime);
  const active = asObjects(status.active).length;
  if (scheduledMs === undefined) return [finding('HEALTHY', 'Scheduled', 'No run has been due')];

  // The start of the next run hides a failure, and mends nothing.
  const failedMs = active === 0 ? scheduledMs : live?.memory?.failedMs;
  if (failedMs !== undefined && (succeededMs === undefined || succeededMs < failedMs)) {
    const failed =
      succeededMs === undefined
        ? finding('UNHEALTHY', 'LastRunFailed', 'Its last run failed, and none has succeeded')
        : finding(
            'DEGRADED',
            'LastRunFailed',
            `Its last run failed. The last success was at ${textOf(status.lastSuccessfulTime)}`,
          );
    return [live === undefined ? failed : { ...failed, memory: { failedMs } }];
  }
  const fine = finding('HEALTHY', 'Scheduled', 'It runs on schedule');
  if (active === 0) return [fine];
  const running = finding('PROGRESSING', 'JobRunning', `${countOf(active, 'run')} not finished`);
  if (succeededMs === undefined || active > 1) return [running];
  return [byDeadline(resource, { sinceMs: scheduledMs, forMs: LONG_RUN_MS }, fine, running)];
}
