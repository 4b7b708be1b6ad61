import { asObject, asObjects, asTimeMs } from '../model/json.ts';
import type { JsonObject } from '../model/json.ts';
import type { Judgement } from '../model/judge.ts';
import { compareText, countOf, truncate } from '../model/text.ts';
import { isFailing, isFine, MAX_MESSAGE_LENGTH, worstFirst } from '../model/verdict.ts';
import type { Cause, HealthStatus, ObjectRef, Verdict } from '../model/verdict.ts';
import { boundCauses, finding, PAUSED_UNREADY } from './finding.ts';
import type { Finding } from './finding.ts';
import { createdAtMs } from './lifecycle.ts';
import { crashLoops, isReady, podFailure, podFaults, runsToCompletion } from './pod-faults.ts';
import { probationStartMs } from './relapses.ts';
import { parseResource, textOf } from './resource.ts';
import type { Resource } from './resource.ts';

export interface WorkloadDetail {
  clusterName: string;
  /** All of the workload's pods, the ready ones too. */
  pods: readonly JsonObject[];
  /** Warning events about the workload, its ReplicaSets or Jobs, and its pods. */
  events: readonly JsonObject[];
}

/** A judgement's memory says whether the workload is on probation. */
type Judged = Verdict & Pick<Judgement, 'memory' | 'rejudgeAtMs'>;

interface Clue extends Finding {
  object: ObjectRef;
  /** A pod that should be running has failed, and waiting will not mend it. */
  decisive: boolean;
}

interface Warning {
  reason: string;
  message: string;
  about: JsonObject;
  lastSeenMs: number;
}

const MAX_CLUES = 20;
const MAX_CLUE_LENGTH = 1024;
/** Root causes before their effects. Anything else comes last. */
const ROOT_FIRST =
  'InvalidImageName ErrImageNeverPull ImagePullBackOff CreateContainerConfigError CreateContainerError OOMKilled CrashLoopBackOff ContainerFailed FailedCreate Unschedulable'.split(
    ' ',
  );
/** Reasons that only count pods, and so give way to the reason why. */
const COUNTING_REASONS = new Set(['ReplicasUnavailable', 'ProgressStalled']);
const START_BLOCKERS = /^Failed(Mount|AttachVolume|MapVolume|CreatePodSandBox)$/;

/** Whether a workload's pods and events have to be read. */
export function needsExplaining({ status, reason, memory, rejudgeAtMs }: Judged): boolean {
  // Memory can outlive the finding that made it. A probation that still runs has an end.
  if (status === 'HEALTHY')
    return rejudgeAtMs !== undefined && probationStartMs(memory) !== undefined;
  return !isFine(status) || reason === PAUSED_UNREADY;
}

/** Adds what a workload's pods and events say to the verdict on the workload. Pure. */
export function explain(verdict: Judged, detail: WorkloadDetail): Verdict {
  if (!needsExplaining(verdict) || verdict.reason === 'Terminating') return verdict;
  const pods = detail.pods
    .map((pod) => parseResource(pod))
    .toSorted((a, b) => compareText(nameOf(a), nameOf(b)));
  const present = presentPods(pods);
  const warnings = parseWarnings(detail.events);
  const sinceMs = probationStartMs(verdict.memory);
  const clues = distinct([
    ...present.flatMap((pod) => podClues(pod, warnings, detail.clusterName, sinceMs)),
    ...ownerClues(pods, warnings, detail.clusterName),
  ]).filter((clue) => !verdict.causes.some(({ reason }) => reason === clue.reason));
  const [root] = clues;
  const fine = isFine(verdict.status);
  if (root === undefined || (fine && !root.decisive)) return verdict;

  const escalates = (fine || verdict.status === 'PROGRESSING') && root.decisive;
  const failure = present.some(isReady) ? 'DEGRADED' : 'UNHEALTHY';
  const status = escalates ? failure : verdict.status;
  const names = root.decisive || root.reason === 'Unschedulable';
  const renamed = escalates || (names && COUNTING_REASONS.has(verdict.reason));
  const causes = [...clues.map((clue) => causeOf(clue, status)), ...verdict.causes];
  const summary = `${verdict.message.replace(/\.$/, '')}. ${causeOf(root, status).message}`;
  return {
    ...verdict,
    status,
    reason: renamed ? root.reason : verdict.reason,
    message: truncate(summary, MAX_MESSAGE_LENGTH),
    ...boundCauses(causes.toSorted(worstFirst)),
  };
}

function nameOf({ metadata }: Resource): string {
  return textOf(metadata.name);
}

function ownerOf({ metadata }: Resource): string {
  return textOf(asObjects(metadata.ownerReferences)[0]?.name);
}

/** Leaves out history: pods on their way out, evicted replicas, and the pods of earlier runs. */
function presentPods(pods: readonly Resource[]): Resource[] {
  const newest = pods.toSorted((a, b) => (createdAtMs(a) ?? 0) - (createdAtMs(b) ?? 0)).at(-1);
  const lastRun = newest && ownerOf(newest);
  return pods.filter((pod) => {
    const { phase } = pod.status;
    if (typeof pod.metadata.deletionTimestamp === 'string' || phase === 'Succeeded') return false;
    return phase !== 'Failed' || (runsToCompletion(pod) && ownerOf(pod) === lastRun);
  });
}

/** Newest first. Reads both `v1` and `events.k8s.io/v1`. */
function parseWarnings(events: readonly JsonObject[]): Warning[] {
  return events
    .filter(({ type }) => type !== 'Normal')
    .map((event) => ({
      reason: textOf(event.reason),
      message: textOf(event.message ?? event.note),
      about: asObject(event.involvedObject ?? event.regarding),
      lastSeenMs:
        asTimeMs(asObject(event.series).lastObservedTime) ??
        asTimeMs(event.lastTimestamp ?? event.eventTime) ??
        asTimeMs(asObject(event.metadata).creationTimestamp) ??
        0,
    }))
    .toSorted((a, b) => b.lastSeenMs - a.lastSeenMs || compareText(a.message, b.message));
}

function podClues(
  pod: Resource,
  warnings: readonly Warning[],
  clusterName: string,
  onProbationSinceMs: number | undefined,
): Clue[] {
  const object = refOf({ ...pod.metadata, apiVersion: 'v1', kind: 'Pod' }, clusterName);
  if (isReady(pod)) {
    const loops = onProbationSinceMs === undefined ? [] : crashLoops(pod, onProbationSinceMs);
    return loops.map((loop) => ({ ...loop, object, decisive: true }));
  }
  const { uid, name } = pod.metadata;
  // A StatefulSet's new pod has the name of the old one, but not its uid.
  const own = warnings.filter(
    ({ about }) =>
      about.kind === 'Pod' && about.name === name && (about.uid ?? uid) === (uid ?? about.uid),
  );
  const faults = podFaults(pod).map((fault) => withPullError(fault, own));
  return (faults.length > 0 ? faults : lesserFaults(pod, own)).map((fault) => ({
    ...fault,
    object,
    decisive: isFailing(fault.status) && pod.status.phase !== 'Failed',
  }));
}

/** The pod holds the registry's answer only between back-offs. The event keeps it. */
function withPullError(fault: Finding, warnings: readonly Warning[]): Finding {
  if (fault.reason !== 'ImagePullBackOff') return fault;
  const prefix = `Failed to pull image "${fault.image}": `;
  const answer = warnings.find(({ message }) => message.startsWith(prefix))?.message;
  return answer ? { ...fault, message: `${fault.message}: ${answer.slice(prefix.length)}` } : fault;
}

function lesserFaults(pod: Resource, warnings: readonly Warning[]): Finding[] {
  const { phase, initContainerStatuses, containerStatuses } = pod.status;
  if (phase === 'Failed') return [podFailure(pod)];
  const running = [...asObjects(initContainerStatuses), ...asObjects(containerStatuses)].filter(
    ({ state }) => asObject(state).running !== undefined,
  );
  if (phase === 'Running') {
    const unready = running.find(({ ready }) => ready !== true);
    const subject = unready === undefined ? 'It' : `Container ${textOf(unready.name)}`;
    const probe = warnings.find(({ message }) => /^(Readiness|Startup) probe /.test(message));
    return unready && probe
      ? [
          finding(
            'PROGRESSING',
            'ReadinessProbeFailed',
            `${subject} is not ready: ${probe.message}`,
          ),
        ]
      : [finding('PROGRESSING', 'PodNotReady', `${subject} is not ready`)];
  }
  const scheduled = textOf(pod.spec.nodeName) !== '';
  const blocker = warnings.find(({ reason }) =>
    reason === 'FailedScheduling'
      ? !scheduled
      : START_BLOCKERS.test(reason) && running.length === 0,
  );
  if (blocker === undefined) return [];
  return blocker.reason === 'FailedScheduling'
    ? [finding('PROGRESSING', 'Unschedulable', `It cannot be scheduled: ${blocker.message}`)]
    : [finding('PROGRESSING', blocker.reason, blocker.message)];
}

/** A controller's complaint stands until a pod has been created after it. */
function ownerClues(pods: readonly Resource[], warnings: readonly Warning[], clusterName: string) {
  const lastCreatedMs = pods.reduce((latest, pod) => Math.max(latest, createdAtMs(pod) ?? 0), 0);
  return ['FailedCreate', 'BackoffLimitExceeded', 'DeadlineExceeded'].flatMap((reason): Clue[] => {
    const warning = warnings.find((one) => one.reason === reason && one.about.kind !== 'Pod');
    if (warning === undefined || warning.lastSeenMs < lastCreatedMs) return [];
    const object = refOf(warning.about, clusterName);
    return [{ ...finding('PROGRESSING', reason, warning.message), object, decisive: false }];
  });
}

function refOf({ apiVersion, kind, namespace, name }: JsonObject, clusterName: string): ObjectRef {
  return {
    clusterName,
    apiVersion: textOf(apiVersion),
    kind: textOf(kind),
    ...(typeof namespace === 'string' && { namespace }),
    name: textOf(name),
  };
}

/** One clue for each fault, pointing at the first pod that has it. */
function distinct(clues: readonly Clue[]): Clue[] {
  const groups = new Map<string, { clue: Clue; others: number }>();
  for (const clue of clues) {
    // Probe and mount errors differ from pod to pod only by an address or a volume's id.
    const key = JSON.stringify([clue.reason, clue.image, clue.decisive && clue.message]);
    const group = groups.get(key);
    if (group === undefined) groups.set(key, { clue, others: 0 });
    else group.others++;
  }
  return [...groups.values()]
    .map(({ clue, others }) => {
      const more = others === 0 ? '' : ` (and ${countOf(others, 'other')})`;
      const words = truncate(clue.message, MAX_CLUE_LENGTH);
      return { ...clue, message: `${clue.object.kind} ${clue.object.name}${more}: ${words}` };
    })
    .toSorted((a, b) => Number(b.decisive) - Number(a.decisive) || rankOf(a) - rankOf(b))
    .slice(0, MAX_CLUES);
}

function rankOf({ reason }: Clue): number {
  return ROOT_FIRST.includes(reason) ? ROOT_FIRST.indexOf(reason) : ROOT_FIRST.length;
}

function causeOf({ reason, message, object, image }: Clue, status: HealthStatus): Cause {
  return { status, reason, message, object, ...(image !== undefined && { image }) };
}
