import { expect, it } from 'vitest';
import { formatJson, formatTable, sanitize, wantsColor } from '../../src/cli/terminal.ts';

const UNSAFE = 'a\u001B[2J\u009B\u202E\r\nb';

it('makes control characters harmless', () => {
  expect(sanitize(UNSAFE)).toBe(String.raw`a\u001b[2J\u009b\u202e b`);
  expect(sanitize('größe 日本')).toBe('größe 日本');
});

it('prints JSON that is harmless and means the same', () => {
  expect(formatJson([UNSAFE])).toMatch(/^[ -~\n]+$/);
  expect(JSON.parse(formatJson([UNSAFE]))).toEqual([UNSAFE]);
});

it('aligns columns whether or not they are coloured', () => {
  const rows = [[{ text: 'HEALTHY', status: 'HEALTHY' }, 'a\nb']];
  expect(formatTable(['S', 'NOTE'], rows)).toBe('S        NOTE\nHEALTHY  a b\n');
  expect(formatTable(['S', 'NOTE'], rows, true)).toBe(
    'S        NOTE\n\u001B[32mHEALTHY\u001B[39m  a b\n',
  );
});

it('colours only terminals, and obeys NO_COLOR', () => {
  expect(wantsColor({ isTTY: true }, {})).toBe(true);
  expect(wantsColor({}, {})).toBe(false);
  expect(wantsColor({}, { FORCE_COLOR: '1' })).toBe(true);
  expect(wantsColor({ isTTY: true }, { NO_COLOR: '1', FORCE_COLOR: '1' })).toBe(false);
});
