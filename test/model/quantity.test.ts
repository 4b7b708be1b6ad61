import { expect, it } from 'vitest';
import { formatQuantity, parseQuantity } from '../../src/model/quantity.ts';

it.each([
  ['100m', '0.1'],
  ['1.5Gi', '1610612736'],
  ['129e6', '129000000'],
  ['1E3', '1000'],
  ['1E', '1000000000000000000'],
  ['7Ei', '8070450532247928832'],
  ['9007199254740993', '9007199254740993'],
  ['12e-3', '0.012'],
  ['.5', '0.5'],
  ['5.', '5'],
  ['+2k', '2000'],
  ['-250u', '-0.00025'],
  ['1n', '0.000000001'],
  ['0.1n', '0.000000001'],
  [2, '2'],
])('reads %s exactly as %s', (text, exact) => {
  expect(formatQuantity(parseQuantity(text))).toBe(exact);
});

it.each(['', '.', 'Gi', '1K', '1ki', '1 Gi', '1e999', '0x10', null, {}])('refuses %j', (text) => {
  expect(parseQuantity(text)).toBeUndefined();
});
