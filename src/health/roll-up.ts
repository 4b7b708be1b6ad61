import { countOf } from '../model/text.ts';
import { worstFirst } from '../model/verdict.ts';
import type { Cause, ObjectRef, Verdict } from '../model/verdict.ts';

export interface Part {
  object: ObjectRef;
  verdict: Verdict;
}

/** `Deployment shop/cart`. */
function describeObject({ kind, namespace, name }: ObjectRef): string {
  return `${kind} ${namespace === undefined ? '' : `${namespace}/`}${name}`;
}

/**
 * The worst of the parts, leaving out suspended ones unless all are. Every part that is not fine is
 * a cause. Of equally bad parts the first gives the reason, so pass them in a stable order.
 * Undefined when there are none: what an empty whole means is the caller's to say.
 */
export function rollUp(parts: readonly Part[], noun = 'member'): Verdict | undefined {
  if (parts.length === 0) return undefined;
  const active = parts.filter(({ verdict }) => verdict.status !== 'SUSPENDED');
  const progressing = active.some(({ verdict }) => verdict.progressing);
  const causes = active
    .filter(({ verdict }) => verdict.status !== 'HEALTHY')
    .map(causeOf)
    .sort(worstFirst);
  const [worst] = causes;
  if (worst !== undefined) {
    const share = `${causes.length} of ${countOf(active.length, noun)} not healthy`;
    const message = `${share}. ${describeObject(worst.object)}: ${worst.message}`;
    return { status: worst.status, reason: worst.reason, message, progressing, causes };
  }
  const [status, reason, word, count] =
    active.length === 0
      ? (['SUSPENDED', 'AllSuspended', 'suspended', parts.length] as const)
      : (['HEALTHY', 'AllHealthy', 'healthy', active.length] as const);
  const leftOut = count < parts.length ? `, ${parts.length - count} suspended` : '';
  return {
    status,
    reason,
    message: `${countOf(count, noun)} ${word}${leftOut}`,
    progressing,
    causes,
  };
}

function causeOf({ object, verdict }: Part): Cause & { object: ObjectRef } {
  const { status, reason, message } = verdict;
  const image = verdict.causes.find((cause) => cause.image !== undefined)?.image;
  return { status, reason, message, object, image };
}
