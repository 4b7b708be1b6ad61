import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { runCommand } from '../support/gateway.ts';
import { temporaryDirectory } from '../support/paths.ts';

const CONFIG_MAP = 'apiVersion: v1\nkind: ConfigMap\nmetadata: {name: settings, namespace: shop}\n';
const widget = (status) =>
  `apiVersion: example.com/v1\nkind: Widget\nmetadata: {name: w}\nstatus: ${status}\n`;
const rules = (healthy) =>
  `rules:\n  - apiVersion: example.com/v1\n    kind: Widget\n    healthy: ${healthy}\n`;
const judge = (input, ...args) => runCommand(['judge', '-f', '-', ...args], { input });

function fileOf(text) {
  const path = join(temporaryDirectory(), 'file.yaml');
  writeFileSync(path, text);
  return path;
}

it('prints JSON in input order, and exits with 1 when something is not healthy', async () => {
  const { code, stdout } = await judge(
    widget('{phase: Failed}'),
    '-f',
    fileOf(CONFIG_MAP),
    '-o',
    'json',
  );
  expect(JSON.parse(stdout)).toEqual([
    {
      apiVersion: 'example.com/v1',
      kind: 'Widget',
      namespace: null,
      name: 'w',
      status: 'UNHEALTHY',
      reason: 'Failed',
      message: 'Its phase is Failed',
      rule: 'generic',
    },
    expect.objectContaining({ namespace: 'shop', name: 'settings', status: 'HEALTHY' }),
  ]);
  expect(code).toBe(1);
});

it('prints a harmless table, and exits with 0 for healthy and suspended objects', async () => {
  const { code, stdout } = await judge(
    `${CONFIG_MAP}---\n${widget('{phase: Paused, message: "\\e[2J"}')}`,
  );
  expect(stdout).toMatch(/^NAMESPACE +KIND +NAME +STATUS.*\nshop +ConfigMap +settings +HEALTHY/);
  expect(stdout).toContain(String.raw`Its phase is Paused: \u001b[2J`);
  expect(code).toBe(0);
});

it('tries the CEL rules of a configuration file', async () => {
  const { code, stdout } = await judge(
    widget('{colour: mauve}'),
    '--config',
    fileOf(rules("status.colour == 'mauve'")),
  );
  expect(stdout).toContain('cel:example.com/v1/Widget');
  expect(code).toBe(0);
});

it('exits with 2 and the line for a bad rule or bad input, printing no verdict', async () => {
  expect(await judge(CONFIG_MAP, '--config', fileOf(rules('status.colour ==')))).toMatchObject({
    code: 2,
    stdout: '',
    stderr: expect.stringContaining('file.yaml:4'),
  });
  expect(await judge(`${CONFIG_MAP}---\nkind: Pod`)).toMatchObject({
    code: 2,
    stdout: '',
    stderr: expect.stringContaining('stdin:5'),
  });
});
