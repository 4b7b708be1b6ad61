import { useEffect, useState } from 'preact/hooks';
import { messageOf, present, request } from '../../api/client.ts';
import { RecheckDocument } from '../../api/generated.ts';
import { gatewayNowMs } from '../../live/clock.ts';
import { refresh } from '../../live/connection.ts';
import { formatTime } from '../../text/format.ts';
import { WORD } from '../../text/statuses.ts';

/** Says, for people, what became of the check. */
async function recheck(id: string, signal: AbortSignal): Promise<string> {
  const { results, errors } = present(
    (await request(RecheckDocument, { id }, signal)).recheckHealth,
  );
  const [refusal] = errors;
  if (refusal) {
    const { message, retryAfterSeconds } = refusal;
    const retry = retryAfterSeconds === null ? '' : ` (try again in ${retryAfterSeconds}s)`;
    return `Not checked: ${message}${retry}`;
  }
  const { completed, subject } = present(results[0]);
  if (!completed) return 'The check has not finished. This page will show its result.';
  const nowMs = gatewayNowMs.get();
  return `Checked at ${formatTime(nowMs, nowMs)}: ${WORD[subject.health.status]}`;
}

export function Recheck({ id }: { id: string }) {
  const [busy, setBusy] = useState(false);
  const [outcome, setOutcome] = useState('');
  const [mounted] = useState(() => new AbortController());
  useEffect(() => () => mounted.abort(), [mounted]);

  async function run(): Promise<void> {
    if (busy) return;
    setBusy(true);
    setOutcome('');
    setOutcome(
      await recheck(id, mounted.signal).catch(
        (error: unknown) => `Not checked: ${messageOf(error)}`,
      ),
    );
    setBusy(false);
    refresh();
  }

  return (
    <div class="recheck">
      <small role="status">{outcome}</small>
      {/* A disabled button would drop the keyboard's focus. */}
      <button type="button" class="button primary" aria-disabled={busy} onClick={() => void run()}>
        {busy ? 'Checking…' : 'Recheck'}
      </button>
    </div>
  );
}
