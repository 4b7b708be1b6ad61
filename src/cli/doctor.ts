import { Option, type Command } from 'commander';
import { resultOf } from './doctor/finding.ts';
import { formatReport } from './doctor/report.ts';
import { addSettingsFlags } from './settings-flags.ts';
import { formatJson } from './terminal.ts';

const HELP = `
Give it the flags of serve. It changes nothing, and a gateway may be running.

Examples:
  fleetpulse doctor --config fleetpulse.yaml
  fleetpulse doctor --context "prod-*" --write-status own -o json

Exit codes:
  0  all is in order, or there are only warnings
  1  a cluster or a regional gateway has a problem
  2  the configuration, a file that it names, or the store has one`;

export function registerDoctorCommand(program: Command): void {
  const command = program
    .command('doctor')
    .description('check the configuration and each cluster, and say how to mend them')
    .addOption(
      new Option('-o, --output <format>', 'how to print').choices(['text', 'json']).default('text'),
    )
    .addHelpText('after', HELP);
  addSettingsFlags(command).action(async () => {
    const { output, ...flags } = command.opts();
    // Loaded late, so that help comes quickly.
    const { examine } = await import('./doctor/examine.ts');
    const sections = await examine({ flags, env: process.env });
    const results = sections.map((section) => ({ result: resultOf(section.findings), ...section }));
    process.stdout.write(output === 'json' ? formatJson(results) : formatReport(sections));
    const failed = results.filter(({ result }) => result === 'error');
    if (failed.some(({ kind }) => kind === 'configuration')) process.exitCode = 2;
    else if (failed.length > 0) process.exitCode = 1;
  });
}
