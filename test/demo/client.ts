import { readFileSync } from 'node:fs';
import { connect } from 'node:http2';
import { createInterface } from 'node:readline';
import { onTestFinished } from 'vitest';
import { startSimulator } from '../../src/demo/simulator.ts';
import { createAdmin } from '../support/admin.ts';
import { temporaryDirectory } from '../support/paths.ts';

/** A simulator that stands still, and is closed with the test. */
export async function stillSimulator(options = {}) {
  const directory = temporaryDirectory('simulator');
  const simulator = await startSimulator({ directory, scenario: false, ...options });
  onTestFinished(() => simulator.close());
  return simulator;
}

export function serverOf({ kubeconfigPath }, context) {
  const { clusters, users } = JSON.parse(readFileSync(kubeconfigPath, 'utf8'));
  const { cluster } = clusters.find(({ name }) => name === context);
  const { user } = users.find(({ name }) => name === context);
  return {
    url: cluster.server,
    ca: atob(cluster['certificate-authority-data']),
    token: user.token,
  };
}

export function clientOf(simulator, context) {
  return createAdmin(serverOf(simulator, context));
}

/** Opens a watch over HTTP/2, and collects its events. */
export function watch(simulator, context, path) {
  const { url, ca, token } = serverOf(simulator, context);
  const session = connect(url, { ca }).on('error', () => {});
  const stream = session.request({ ':path': path, authorization: `Bearer ${token}` });
  const events = [];
  createInterface(stream)
    .on('line', (line) => events.push(JSON.parse(line)))
    .on('error', () => {});
  return {
    events,
    opened: new Promise((resolve) => stream.once('response', resolve)),
    ended: new Promise((resolve) => stream.once('close', resolve)),
  };
}
