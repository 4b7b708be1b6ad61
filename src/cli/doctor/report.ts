/** Findings as text. Clusters with the same trouble share one entry, and what is wrong comes last. */

import { countOf } from '../../model/text.ts';
import { colorByStatus, listSome, sanitize, terminalWidth, wantsColor, wrap } from '../terminal.ts';
import { resultOf, type Finding, type Rule, type Section } from './finding.ts';

const COLORS = { ok: 'HEALTHY', warning: 'DEGRADED', error: 'UNHEALTHY' } as const;
const INDENT = 11;
const MAX_NAMES = 10;

export function formatReport(sections: readonly Section[]): string {
  const ofKind = (kind: Section['kind']) => sections.filter((section) => section.kind === kind);
  const own = ofKind('configuration').flatMap(({ findings }) => findings);
  const parts = [
    ['Configuration', own.flatMap(oneForEachLine).map(formatFinding).join('')],
    ['Regional gateways', ofKind('gateway').map(formatRegion).join('')],
    ['Clusters', formatClusters(ofKind('cluster'))],
  ].flatMap(([title, body]) => (body ? `${title}\n${body}\n` : []));
  return `${parts.join('')}${wrap(conclude(sections), 0, terminalWidth())}`;
}

/** An error in the configuration has a line for each problem. */
function oneForEachLine(finding: Finding): Finding[] {
  return finding.message.split('\n').map((message) => ({ ...finding, message }));
}

function formatRegion({ name, findings }: Section): string {
  return findings.map((finding) => formatFinding({ ...finding, check: name })).join('');
}

function formatClusters(clusters: readonly Section[]): string {
  const sound = clusters.filter(({ findings }) => resultOf(findings) === 'ok');
  const troubles = new Map<string, { finding: Finding; names: string[] }>();
  for (const { name, findings } of clusters) {
    for (const finding of findings.filter(({ result }) => result !== 'ok')) {
      const key = JSON.stringify(finding);
      const trouble = troubles.get(key) ?? { finding, names: [] };
      troubles.set(key, trouble);
      trouble.names.push(name);
    }
  }
  const entries = [...troubles.values()].sort(
    (a, b) => Number(a.finding.result === 'error') - Number(b.finding.result === 'error'),
  );
  if (sound.length > 0) {
    const message = 'Connection, TLS, credentials and permissions are in order';
    const names = sound.map(({ name }) => name);
    entries.unshift({ finding: { check: '', result: 'ok', message }, names });
  }
  return entries
    .map(({ finding, names }) => formatFinding({ ...finding, check: listSome(names, MAX_NAMES) }))
    .join('');
}

function formatFinding({ check, result, message, fix, rules = [] }: Finding): string {
  const width = terminalWidth();
  const label = colorByStatus(result.padEnd(INDENT - 2), COLORS[result], wantsColor());
  const lines = [`${check}: ${message}`, ...(fix ? [`Fix: ${fix}`] : [])];
  const text = lines.map((line) => wrap(line, INDENT, width)).join('');
  return `  ${label}${text.slice(INDENT)}${formatRules(rules)}`;
}

/** YAML that can be pasted under a role's `rules`. */
function formatRules(rules: readonly Rule[]): string {
  const homeOf = (rule: Rule) => ('namespace' in rule ? rule.namespace : undefined);
  const lines = [...new Set(rules.map(homeOf))].flatMap((namespace) => [
    namespace === undefined ? '# In a ClusterRole:' : `# In a Role in the namespace ${namespace}:`,
    ...rules.filter((rule) => homeOf(rule) === namespace).flatMap(linesOfRule),
  ]);
  return lines.map((line) => `${' '.repeat(INDENT + 2)}${sanitize(line)}\n`).join('');
}

function linesOfRule(rule: Rule): string[] {
  return Object.entries(rule)
    .filter(([, values]) => Array.isArray(values))
    .map(([key, values], index) => {
      const list = JSON.stringify(values).replaceAll('","', '", "');
      return `${index === 0 ? '-' : ' '} ${key}: ${list}`;
    });
}

function conclude(sections: readonly Section[]): string {
  const failed = sections.filter(({ findings }) => resultOf(findings) === 'error');
  const sentences = (['cluster', 'gateway'] as const).flatMap((kind) => {
    const count = (some: readonly Section[]) => some.filter((one) => one.kind === kind).length;
    if (count(failed) === 0) return [];
    const verb = count(failed) === 1 ? 'has' : 'have';
    return `${count(failed)} of ${countOf(count(sections), kind)} ${verb} a problem.`;
  });
  if (failed.some(({ kind }) => kind === 'configuration')) {
    sentences.unshift('The configuration has a problem.');
  }
  if (sentences.length > 0) return sentences.join(' ');
  const warned = sections.some(({ findings }) => resultOf(findings) === 'warning');
  return warned ? 'The gateway can run, but see the warnings.' : 'All is in order.';
}
