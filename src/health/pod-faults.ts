/** What is wrong with a pod, in words that hold still while the kubelet retries. */

import { asNumber, asObject, asObjects, asTimeMs, isObject } from '../model/json.ts';
import type { JsonObject } from '../model/json.ts';
import { finding, reasonCode } from './finding.ts';
import type { Finding } from './finding.ts';
import { probationMs, STABLE_RUN_MS } from './relapses.ts';
import { conditionOf, counter, textOf } from './resource.ts';
import type { Resource } from './resource.ts';

const PULL_FAILURE =
  /^(ErrImagePull|ImagePullBackOff|ImageInspectError|RegistryUnavailable|SignatureValidationFailed)$/;
const BAD_IMAGE = /^(InvalidImageName|ErrImageNeverPull)$/;
const CANNOT_CREATE = /^(CreateContainer(Config)?Error|Pre(Create|Start)HookError)$/;
const CANNOT_RUN = /^(CrashLoopBackOff|RunContainerError|PostStartHookError)$/;

export function isReady(pod: Resource): boolean {
  return conditionOf(pod, 'Ready')?.status === 'True';
}

/** Whether it is meant to finish, as a Job's pod is. */
export function runsToCompletion({ spec }: Resource): boolean {
  return spec.restartPolicy === 'Never' || spec.restartPolicy === 'OnFailure';
}

/** UNHEALTHY for what has plainly failed; PROGRESSING for what may yet pass by itself. */
export function podFaults(pod: Resource): Finding[] {
  if (pod.status.phase === 'Succeeded') return [];
  const scheduled = conditionOf(pod, 'PodScheduled');
  if (scheduled?.status === 'False' && scheduled.reason !== 'SchedulingGated') {
    const words = scheduled.message || 'no node fits';
    return [finding('PROGRESSING', 'Unschedulable', `It cannot be scheduled: ${words}`)];
  }
  return [
    ...asObjects(pod.status.initContainerStatuses).flatMap((one) => faultOf(pod, one, true)),
    ...asObjects(pod.status.containerStatuses).flatMap((one) => faultOf(pod, one, false)),
  ];
}

/** Containers that are ready only between crashes: they have yet to outlast their last run. */
export function crashLoops(pod: Resource, atMs: number): Finding[] {
  const loopOf = (container: JsonObject, init: boolean): Finding[] => {
    const startedMs = asTimeMs(asObject(asObject(container.state).running).startedAt);
    const exit = asObject(container.lastState).terminated;
    if (container.ready !== true || startedMs === undefined || !isObject(exit)) return [];
    const ranMs = runLengthMs(exit);
    const untilMs = startedMs + probationMs(ranMs);
    if (counter(container.restartCount) < 2 || ranMs >= STABLE_RUN_MS || atMs >= untilMs) return [];
    const { subject, image } = describe(pod, container, init);
    return [{ ...crash(pod, subject, exit), status: 'DEGRADED', image, untilMs }];
  };
  return [
    ...asObjects(pod.status.initContainerStatuses)
      .filter((one) => describe(pod, one, true).declared?.restartPolicy === 'Always')
      .flatMap((one) => loopOf(one, true)),
    ...asObjects(pod.status.containerStatuses).flatMap((one) => loopOf(one, false)),
  ];
}

function runLengthMs(exit: JsonObject): number {
  return (asTimeMs(exit.finishedAt) ?? 0) - (asTimeMs(exit.startedAt) ?? 0);
}

function describe(pod: Resource, container: JsonObject, init: boolean) {
  const name = textOf(container.name);
  const declared = asObjects(init ? pod.spec.initContainers : pod.spec.containers).find(
    (one) => one.name === name,
  );
  // The status holds the image as the runtime resolved it, or even the previous one.
  const image = textOf(declared?.image) || textOf(container.image) || undefined;
  return { declared, image, subject: `${init ? 'Init container' : 'Container'} ${name}` };
}

function faultOf(pod: Resource, container: JsonObject, init: boolean): Finding[] {
  if (container.ready === true) return [];
  const { declared, image, subject } = describe(pod, container, init);
  const waiting = asObject(asObject(container.state).waiting);
  const reason = textOf(waiting.reason);
  if (PULL_FAILURE.test(reason) || BAD_IMAGE.test(reason)) {
    const code = BAD_IMAGE.test(reason) ? reason : 'ImagePullBackOff';
    const message = `${subject} cannot pull ${image === undefined ? 'its image' : `image ${image}`}`;
    return [{ ...finding('UNHEALTHY', code, message), image }];
  }
  if (CANNOT_CREATE.test(reason)) {
    const message = `${subject} cannot be created: ${textOf(waiting.message) || reason}`;
    return [finding('UNHEALTHY', reason, message)];
  }
  const finishes = init ? declared?.restartPolicy !== 'Always' : runsToCompletion(pod);
  const exit = failedExit(pod, container, finishes);
  return exit === undefined ? [] : [{ ...crash(pod, subject, exit), image }];
}

/** The exit that keeps the container down now, as opposed to one in its past. */
function failedExit(pod: Resource, container: JsonObject, finishes: boolean) {
  const { waiting, running, terminated } = asObject(container.state);
  const previous = asObject(container.lastState).terminated;
  if (isObject(terminated)) {
    const clean = counter(terminated.exitCode) === 0 && terminated.reason !== 'OOMKilled';
    return clean && (finishes || counter(container.restartCount) === 0) ? undefined : terminated;
  }
  if (CANNOT_RUN.test(textOf(asObject(waiting).reason))) return asObject(previous);
  if (!isObject(previous)) return undefined;

  const startedMs = asTimeMs(asObject(running).startedAt) ?? Infinity;
  const wasReadySince = (conditionOf(pod, 'Ready')?.changedAtMs ?? 0) > startedMs;
  const looping = runLengthMs(previous) < STABLE_RUN_MS || previous.reason === 'OOMKilled';
  return looping && !wasReadySince ? previous : undefined;
}

function crash(pod: Resource, subject: string, exit: JsonObject): Finding {
  const exitCode = asNumber(exit.exitCode);
  const code = exitCode === undefined ? '' : ` with exit code ${exitCode}`;
  const over = pod.status.phase === 'Failed' || pod.spec.restartPolicy === 'Never';
  // Retrying is what OnFailure asks for. Its Job says when there have been too many tries.
  const status = pod.spec.restartPolicy === 'OnFailure' && !over ? 'PROGRESSING' : 'UNHEALTHY';
  if (exit.reason === 'OOMKilled') {
    return finding(status, 'OOMKilled', `${subject} ran out of memory and was killed${code}`);
  }
  const startError = exit.reason === 'StartError' ? `: ${textOf(exit.message)}` : '';
  return over
    ? finding(status, 'ContainerFailed', `${subject} failed${code}${startError}`)
    : finding(status, 'CrashLoopBackOff', `${subject} keeps crashing${code}${startError}`);
}

/** Why a pod in phase Failed ended, where no container is to blame: eviction or a deadline. */
export function podFailure({ status }: Resource): Finding {
  const reason = reasonCode(textOf(status.reason), 'PodFailed');
  return finding('UNHEALTHY', reason, textOf(status.message) || 'The pod has failed');
}
