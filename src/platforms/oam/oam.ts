import type { Platform } from '../platform.ts';

export const oamPlatform: Platform = { family: 'healthscopes', check: () => undefined };
