import type { Command } from 'commander';
import { FleetpulseError } from '../model/errors.ts';
import { createBackoff } from '../runtime/backoff.ts';
import { sleep } from '../runtime/waiting.ts';
import { placeOf } from './client/address.ts';
import { EVENTS, formatChange, type Change } from './client/events.ts';
import { addClientFlags, runClient, type Invocation } from './client/flags.ts';
import { isSelected } from './client/kinds.ts';
import { filterOf } from './client/selection.ts';
import { readGateway } from './client/subjects.ts';
import { follow, isPassing } from './client/transport.ts';
import { formatJson, note, terminalWidth } from './terminal.ts';

const HELP = `
It runs until it is interrupted. After a lost connection it resumes where it
was, so that no change is missed or repeated.

Examples:
  fleetpulse watch --cluster-selector env=prod
  fleetpulse watch -l app=cart -o json | jq 'select(.to == "UNHEALTHY")'`;

export function registerWatchCommand(program: Command): void {
  const command = program.command('watch').description('print changes of health as they happen');
  addClientFlags(command)
    .option('--after <cursor>', 'start after this cursor, which -o json prints, and not now')
    .addHelpText('after', HELP)
    .action(() =>
      runClient(command, (given) => watch(given, command.opts<{ after?: string }>().after)),
    );
}

async function watch(invocation: Invocation, after: string | undefined): Promise<never> {
  const { address, selection, output } = invocation;
  const filter = { ...filterOf(selection), kinds: selection.kinds?.map(({ kind }) => kind) };
  const backoff = createBackoff(250, 5000);
  let cursor = after;
  const link: { phase: 'starting' | 'open' | 'lost' } = { phase: 'starting' };

  function onOpen(): void {
    if (link.phase === 'starting') note(`Watching ${placeOf(address)}. Ctrl-C stops.`);
    if (link.phase === 'lost') note('Connected again, and resuming.');
    link.phase = 'open';
    backoff.reset();
  }

  for (;;) {
    try {
      // Taken before the stream opens, so that even a drop before the first event loses nothing.
      cursor ??= (await readGateway(address)).logCursor;
      await follow(
        address,
        EVENTS,
        { filter, after: cursor },
        {
          onOpen,
          onData({ event }) {
            const change = event.transition ?? event.freshness;
            if (change) print(invocation, change, event.cursor);
            cursor = event.cursor;
          },
        },
      );
    } catch (error) {
      if (link.phase === 'starting' || !(error instanceof FleetpulseError)) throw error;
      // A change of grants ends a stream too. If the token itself is bad, the next try says so.
      const regranted = error.code === 'UNAUTHENTICATED' && link.phase === 'open';
      if (error.code === 'CURSOR_EXPIRED') {
        note('warning: Changes were missed: the log no longer holds them. Going on from now.');
        if (output === 'json') process.stdout.write(formatJson({ type: 'gap' }, 0));
        cursor = undefined;
      } else if (!isPassing(error) && !regranted) {
        throw error;
      } else if (link.phase === 'open') {
        note(`warning: ${error.message.replace(/\.$/, '')}. Trying again until it answers.`);
      }
      link.phase = 'lost';
      await sleep(backoff.nextMs());
    }
  }
}

function print({ selection, output }: Invocation, change: Change, cursor: string): void {
  if (change.type === 'transition' && !isSelected(selection, change)) return;
  const width = output === 'wide' ? Infinity : terminalWidth();
  const text =
    output === 'json' ? formatJson({ ...change, cursor }, 0) : formatChange(change, width);
  process.stdout.write(text);
}
