import { expect, it } from 'vitest';
import { formatDuration, formatQuantity, formatShare } from '../../web/src/text/format.ts';

it.each([
  [-400, '0s'],
  [59_999, '59s'],
  [60_000, '1m'],
  [3_600_000, '1h'],
  [11_100_000, '3h 5m'],
  [187_200_000, '2d 4h'],
])('writes an age of %i ms as %s', (durationMs, text) => {
  expect(formatDuration(durationMs)).toBe(text);
});

it.each([
  [1, '100%'],
  [0.999_999, '99.99%'],
  [0.57, '57%'],
  [0, '0%'],
])('never rounds availability up: %f is %s', (share, text) => {
  expect(formatShare(share)).toBe(text);
});

it.each([
  ['cpu', '0.25', '0.25'],
  ['pods', '11000', '11,000'],
  ['memory', '0', '0 B'],
  ['memory', '17179869184', '16 GiB'],
  ['ephemeral-storage', '1649267441664', '1.5 TiB'],
  ['hugepages-2Mi', '2097152', '2 MiB'],
  ['nvidia.com/gpu', '2048', '2,048'],
])('writes %s of %s as %s', (resource, quantity, text) => {
  expect(formatQuantity(resource, quantity)).toBe(text);
});
