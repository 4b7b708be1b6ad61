/** Kubernetes quantities as exact counts of billionths, the finest unit that an API server keeps. */

const NANO_DIGITS = 9;
const FORM = /^([+-]?)(\d*)(?:\.(\d*))?(?:[eE]([+-]?\d{1,2})|([KMGTPE])i|([numkMGTPE]))?$/;
const MAX_LENGTH = 64;
const DECIMAL_SUFFIXES = 'num kMGTPE';
const BINARY_SUFFIXES = ' KMGTPE';

/** Reads any valid spelling: `100m`, `1.5Gi`, `1e3`, `.5`, `+2`. Undefined for anything else. */
export function parseQuantity(value: unknown): bigint | undefined {
  const text = typeof value === 'number' ? String(value) : value;
  if (typeof text !== 'string' || text.length > MAX_LENGTH) return undefined;
  const [, sign, whole = '', fraction = '', exponent, binary = ' ', decimal = ' '] =
    FORM.exec(text.trim()) ?? [];
  if (whole === '' && fraction === '') return undefined;
  const digits = BigInt(whole + fraction) * 1024n ** BigInt(BINARY_SUFFIXES.indexOf(binary));
  const powerOfTen = Number(exponent ?? (DECIMAL_SUFFIXES.indexOf(decimal) - 3) * 3);
  const shift = powerOfTen + NANO_DIGITS - fraction.length;
  const scale = 10n ** BigInt(Math.abs(shift));
  // As in Kubernetes, what is finer than a billionth is rounded up.
  const nanos = shift >= 0 ? digits * scale : (digits + scale - 1n) / scale;
  return sign === '-' ? -nanos : nanos;
}

/** A plain decimal in base units: `0.7`, `17179869184`. */
export function formatQuantity(nanos: bigint): string {
  const digits = (nanos < 0n ? -nanos : nanos).toString().padStart(NANO_DIGITS + 1, '0');
  const fraction = digits.slice(-NANO_DIGITS).replace(/0+$/, '');
  return `${nanos < 0n ? '-' : ''}${digits.slice(0, -NANO_DIGITS)}${fraction && `.${fraction}`}`;
}
