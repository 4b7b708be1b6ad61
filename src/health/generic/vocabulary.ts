/** What the words that controllers use for phases, condition types and reasons usually mean. */

import type { HealthStatus } from '../../model/verdict.ts';

function anyOf(words: string): RegExp {
  return new RegExp(`\\b(${words.trim().split(/\s+/).join('|').replaceAll('_', ' ')})\\b`);
}

const FAILED = anyOf(`
  fail\\w* err error\\w* exceptions? fatal fault\\w* panic crash\\w* broken corrupt\\w* bad invalid
  misconfigur\\w* malformed unsupported incompatible mismatch\\w* conflict\\w* duplicate denied
  rejected refused forbidden unauthori[sz]ed revoked expired timeout timed_?out exceeded exhausted
  insufficient abort\\w* cancell?ed killed lost dead down offline unreachable disconnected unhealthy
  evicted blocked unschedulable unrecoverable unsuccessful inaccessible stalled stuck back_?off missing
  not_found not_(allowed|supported|permitted) limit_reached already_exists
  cannot unable could_not non_?compliant violat\\w* critical red terminal`);
const IMPAIRED = anyOf('degraded partial\\w* impaired unstable drifted out_of_sync warn yellow');
const PAUSED = anyOf('paused? suspend(ed)? hibernat(ed|ion) stopped halted sleeping disabled');
const WAITING = anyOf(`
  pending progress wait\\w* await\\w* new init initial queued scheduled submitted requested started
  yet retry upgrade rollout restart (scale|scaling|shutting|shut)_(up|down)`);
const WORKING = anyOf(`
  ready available healthy running active succeed(ed)? success\\w* completed? finished done ok okay
  bound established deployed synced synchroni[sz]ed in_sync online green up provisioned installed
  applied reconciled valid validated verified accepted admitted approved issued created updated
  configured connected programmed published registered initiali[sz]ed resolved serving passed
  passing compliant stable normal operational current live up_to_date enforced`);
/** Words in -ing that name a state or a thing rather than work under way. */
const NOT_WORK = anyOf(`
  running serving passing working listening existing warning nothing string ring ping binding
  mapping setting monitoring logging tracing alerting networking routing billing streaming`);
const NEGATION = anyOf('no not non never without out_of');

/** `ImagePullBackOff` and `IMAGE_PULL_BACK_OFF` both give `image pull back off`. */
export function wordsOf(text: string): string {
  return text
    .slice(0, 512)
    .replace(/([a-z\d])(?=[A-Z])|([A-Z])(?=[A-Z][a-z])/g, '$1$2 ')
    .replace(/[^A-Za-z\d]+/g, ' ')
    .trim()
    .toLowerCase();
}

/** `NEGATED` is the absence of something good, such as `NotReady`, which may be early or fatal. */
export type Sense = Exclude<HealthStatus, 'UNKNOWN'> | 'NEGATED';

export function senseOf(text: string): Sense | undefined {
  const words = wordsOf(text)
    .replace(/\b(no|not|without) (errors?|failures?|failed|degraded|conflicts?|warnings?)\b/g, 'ok')
    .replace(/\bun(ready|available|synced|bound|initiali[sz]ed|resolved)\b/g, 'not $1');
  if (IMPAIRED.test(words)) return 'DEGRADED';
  if (FAILED.test(words.replace(/\b(scal|shut|tear)\w* down\b/g, ''))) return 'UNHEALTHY';
  if (PAUSED.test(words) && !NEGATION.test(words)) return 'SUSPENDED';
  if (isWork(words)) return 'PROGRESSING';
  if (!WORKING.test(words)) return undefined;
  return NEGATION.test(words) ? 'NEGATED' : 'HEALTHY';
}

/** The last word decides between `UpgradePending` and `UpgradeComplete`. */
function isWork(words: string): boolean {
  const list = words.split(' ');
  const works = list.some((word) => word.endsWith('ing') && !NOT_WORK.test(word));
  if (!works && !WAITING.test(words)) return false;
  const endsWell = /\b(succeeded|success\w*|completed?|finished|done|available|ready)$/.test(words);
  return !endsWell || /\b(wait\w*|await\w*|pending|not|to|for)\b/.test(words);
}
