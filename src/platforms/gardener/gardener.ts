import type { Platform } from '../platform.ts';

export const gardenerPlatform: Platform = { family: 'managedresources', check: () => undefined };
