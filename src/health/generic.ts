import { pausedBy, want } from './checks.ts';
import type { KindRule } from './finding.ts';

export const genericRule: KindRule = {
  suspended: pausedBy('suspend', 'paused'),
  read: want('Ready'),
};
