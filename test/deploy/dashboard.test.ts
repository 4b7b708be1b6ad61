/** What the dashboard's panels say of given series, by Prometheus's own engine. */

import { spawnSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { stringify } from 'yaml';
import { describeWith } from '../support/describe-with.ts';
import { ROOT, temporaryDirectory } from '../support/paths.ts';
import { program } from '../support/programs.ts';

const { panels } = JSON.parse(readFileSync(join(ROOT, 'deploy/monitoring/dashboard.json'), 'utf8'));

/** Series have a value each minute, and the panel is read at the third. Gives what differs. */
function differences(
  title: string,
  series: Record<string, string>,
  expected: Record<string, number>,
) {
  const expr = panels
    .find((panel) => panel.title === title)
    .targets[0].expr.replaceAll('$job', 'fp')
    .replaceAll('$__range', '1h');
  const test = {
    interval: '1m',
    input_series: Object.entries(series).map(([name, values]) => ({
      series: `fleetpulse_${name.replace('{', '{job="fp",')}`,
      values,
    })),
    promql_expr_test: [
      {
        expr,
        eval_time: '2m',
        exp_samples: Object.entries(expected).map(([labels, value]) => ({ labels, value })),
      },
    ],
  };
  const file = join(temporaryDirectory('dashboard'), 'test.yaml');
  writeFileSync(file, stringify({ tests: [test] }));
  const run = spawnSync(program('promtool'), ['test', 'rules', file], { encoding: 'utf8' });
  return run.status === 0 ? '' : run.stdout + run.stderr;
}

describeWith('promtool')('the dashboard', () => {
  it('tells a gateway that is down from a fleet with no trouble', () => {
    const replica = (values: string) => ({ 'build_info{instance="a"}': values });
    expect(differences('Replicas answering', replica('1 1 1'), { '{}': 1 })).toBe('');
    expect(differences('Replicas answering', replica('1 stale'), { '{}': 0 })).toBe('');
  });

  it('counts what has gone stale in a healthy cluster, once for all replicas', () => {
    const series = Object.fromEntries(
      ['a', 'b'].flatMap((instance) => [
        [`fleet_subjects{instance="${instance}",kind="WORKLOAD",status="UNKNOWN"}`, '4 4 4'],
        [`fleet_subjects{instance="${instance}",kind="ADDON",status="UNKNOWN"}`, '1 1 1'],
        [`subjects{instance="${instance}",cluster="eu",kind="WORKLOAD",status="UNKNOWN"}`, '4 4 4'],
      ]),
    );
    expect(differences('Other unknown subjects', series, { '{}': 5 })).toBe('');
    expect(
      differences('Subjects in trouble, by cluster', series, {
        '{cluster="eu",kind="WORKLOAD",status="UNKNOWN"}': 4,
      }),
    ).toBe('');
  });

  it('gives a place to scopes that span clusters', () => {
    expect(
      differences(
        'Subjects in trouble, by cluster',
        { 'subjects{kind="HEALTH_SCOPE",status="DEGRADED"}': '2 2 2' },
        { '{cluster="(across clusters)",kind="HEALTH_SCOPE",status="DEGRADED"}': 2 },
      ),
    ).toBe('');
  });

  // Ten chosen at each step would add up to a line for nearly every cluster of a large fleet.
  it.each([
    ['Age of evidence, oldest ten clusters', 'evidence_age_seconds'],
    ['Stale subjects, worst ten clusters', 'stale_subjects'],
  ])('chooses the clusters of "%s" once for the whole range', (title, metric) => {
    const ten = Array.from({ length: 10 }, (_, index) => `{cluster="c${index}"}`);
    const series = {
      ...Object.fromEntries(ten.map((labels) => [metric + labels, '1 90 1'])),
      [`${metric}{cluster="steady"}`]: '3 3 3',
    };
    const expected = Object.fromEntries(ten.map((labels) => [labels, 1]));
    expect(differences(title, series, expected)).toBe('');
  });

  it('has no panels that overlap or share an id', () => {
    const cells = panels.flatMap(({ gridPos: { x, y, w, h } }) =>
      Array.from({ length: w * h }, (_, at) => `${x + (at % w)},${y + Math.floor(at / w)}`),
    );
    expect(new Set(cells).size).toBe(cells.length);
    expect(new Set(panels.map(({ id }) => id)).size).toBe(panels.length);
  });
});
