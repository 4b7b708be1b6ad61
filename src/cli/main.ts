#!/usr/bin/env node
import { Command, CommanderError } from 'commander';
import { FleetpulseError } from '../model/errors.ts';
import { VERSION } from '../runtime/package.ts';
import { registerDemoCommand } from './demo.ts';
import { registerJudgeCommand } from './judge.ts';
import { registerMigrateStoreCommand } from './migrate-store.ts';
import { registerServeCommand } from './serve.ts';
import { sanitize } from './terminal.ts';

const FAILED_TO_RUN = 2;

const program = new Command('fleetpulse')
  .description('The health of a Kubernetes fleet, as one GraphQL API')
  .version(VERSION)
  .showHelpAfterError('(add --help for usage)')
  .exitOverride();

registerServeCommand(program);
registerDemoCommand(program);
registerJudgeCommand(program);
registerMigrateStoreCommand(program);

// A reader that has seen enough, such as `head`, closes the pipe. That is no failure.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  process.exit(error.code === 'EPIPE' ? process.exitCode : FAILED_TO_RUN);
});

try {
  await program.parseAsync();
} catch (error) {
  if (error instanceof CommanderError) {
    process.exitCode = error.exitCode === 0 ? 0 : FAILED_TO_RUN;
  } else {
    // Any other error is a fault of ours, and its report needs the stack.
    const text = error instanceof FleetpulseError ? error.message : stackOf(error);
    process.stderr.write(`error: ${text.split('\n').map(sanitize).join('\n')}\n`);
    process.exitCode = FAILED_TO_RUN;
  }
}

function stackOf(error: unknown): string {
  return (error instanceof Error ? error.stack : undefined) ?? String(error);
}
