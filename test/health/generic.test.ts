import { expect, it } from 'vitest';
import { at, condition, conditions as c, judge, object, watcher } from './objects.ts';

const widget = (status, spec?, metadata?) =>
  object('example.com/v1/Widget', status, spec, metadata);

it.each([
  ['Ready', c('Ready=True'), 'HEALTHY'],
  ['a boolean for a status', { conditions: [{ type: 'Ready', status: true }] }, 'HEALTHY'],
  ['not ready for a failure', c('Ready=False/ReconcileError'), 'UNHEALTHY'],
  ['not ready for a reason it does not know', c('Ready=False/Gremlins'), 'UNHEALTHY'],
  ['not ready while it works on it', c('Ready=False/Creating'), 'PROGRESSING'],
  [
    'a failure only in the message',
    c('Ready=Unknown', 'Synced=False: cannot reach it'),
    'UNHEALTHY',
  ],
  ['a bad condition that is True', c('Stalled=True', 'Reconciling=True'), 'UNHEALTHY'],
  ['a bad condition that is False', c('Ready=True', 'Degraded=False'), 'HEALTHY'],
  ['nothing but the absence of bad news', c('Degraded=False'), 'UNKNOWN'],
  ['nothing but an early step', c('Initialized=True'), 'UNKNOWN'],
  ['a failed part of a ready whole', c('Ready=True', 'Synced=False/ReconcileError'), 'DEGRADED'],
  ['a part that is switched off', c('Ready=True', 'BackupReady=False/Disabled'), 'HEALTHY'],
  ['a finished rollout', c('Available=True', 'Progressing=True/NewReplicaSetAvailable'), 'HEALTHY'],
  ['a warning', c('Ready=True', 'Warning=True/InvalidField'), 'HEALTHY'],
  ['a good phase', { phase: 'RUNNING' }, 'HEALTHY'],
  ['a phase of work', { state: 'ScalingDown' }, 'PROGRESSING'],
  ['a finished piece of work', { phase: 'UpgradeComplete' }, 'HEALTHY'],
  ['a failed piece of work', { phase: 'upgrade_failed' }, 'UNHEALTHY'],
  ['a negated phase', { phase: 'NotReady' }, 'UNHEALTHY'],
  ['a phase it does not know', { phase: 'Mauve', ...c('Accepted=True') }, 'UNKNOWN'],
  ['a phase that contradicts a condition', { phase: 'Failed', ...c('Ready=True') }, 'UNHEALTHY'],
  [
    'a past failure',
    { phase: 'Ready', lastState: 'Failed', history: [{ phase: 'Failed' }] },
    'HEALTHY',
  ],
  ['a nested health', { health: { status: 'Degraded' } }, 'DEGRADED'],
  ['a failed member', { phase: 'Ready', members: [{ state: 'Error' }] }, 'DEGRADED'],
  ['an error', { ready: true, error: { message: 'no' } }, 'UNHEALTHY'],
  ['enough replicas', { replicas: 2, readyReplicas: 2 }, 'HEALTHY'],
  ['an absent count of ready replicas', { replicas: 2, updatedReplicas: 2 }, 'PROGRESSING'],
  ['other things that it counts', { desiredNodes: 3, readyNodes: 1 }, 'PROGRESSING'],
  ['nothing that it knows', { colour: 'mauve' }, 'UNKNOWN'],
  ['a status that is not a map', 'Ready', 'UNKNOWN'],
])('reads %s', (_, status, expected) => {
  expect(judge(widget(status))).toMatchObject({ status: expected, rule: 'generic' });
});

it('reads pause flags', () => {
  expect(judge(widget(c('Ready=False/Failed'), { suspend: true })).status).toBe('SUSPENDED');
  expect(
    judge(widget(c('Ready=True'), {}, { annotations: { 'example.com/paused': 'true' } })).status,
  ).toBe('SUSPENDED');
  expect(judge(widget(c('Ready=True'), { updateStrategy: { paused: true } })).status).toBe(
    'SUSPENDED',
  );
});

it('does not take a running one-off for a success', () => {
  expect(judge(object('example.com/v1/WidgetJob', { phase: 'Running' })).status).toBe(
    'PROGRESSING',
  );
});

it('trusts no report on an earlier generation', () => {
  const dated = (text, observedGeneration) => ({
    conditions: [condition(text, { observedGeneration })],
  });
  const statusOf = (status) => judge(widget(status, {}, { generation: 3 })).status;
  expect(statusOf({ observedGeneration: 2, ...c('Ready=True') })).toBe('PROGRESSING');
  expect(statusOf(dated('Ready=True', 2))).toBe('PROGRESSING');
  expect(statusOf(dated('Ready=False/Failed', 2))).toBe('PROGRESSING');
  expect(statusOf({ observedGeneration: 2, ...dated('Ready=False/Failed', 3) })).toBe('UNHEALTHY');
});

it('reads only the newest of the conditions of one type', () => {
  const history = [
    condition('Ready=True', { lastTransitionTime: at(2) }),
    condition('Ready=False/Failed', { lastTransitionTime: at(1) }),
  ];
  expect(judge(widget({ conditions: history })).status).toBe('HEALTHY');
});

it('does not let an object be on its way for ever', () => {
  const creating = widget({
    conditions: [condition('Ready=False/Creating', { lastTransitionTime: at(0) })],
  });
  expect(watcher()(creating, 59).status).toBe('PROGRESSING');
  expect(watcher()(creating, 60)).toMatchObject({ status: 'UNHEALTHY', progressing: true });
});

it.each(['dial tcp 192.0.2.1:443: i/o timeout', 'Attempt1234', '\u001B[2J', ''])(
  'gives a stable reason in place of %j',
  (reason) => {
    expect(judge(widget({ conditions: [{ type: 'Ready', status: 'False', reason }] })).reason).toBe(
      'NotReady',
    );
  },
);

it('sees that replicas which it once had are lost', () => {
  const see = watcher();
  see(widget({ replicas: 2, readyReplicas: 2 }));
  expect(see(widget({ replicas: 2, readyReplicas: 1 })).status).toBe('DEGRADED');
});
