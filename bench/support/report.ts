export interface Result {
  work: string;
  measured: string;
  baseline?: string;
  /** Both are left out of a figure that is only for sizing. */
  target?: string;
  met?: boolean;
}

const THREE_DIGITS = new Intl.NumberFormat('en', { maximumSignificantDigits: 3 });

/** A template tag that rounds numbers to three digits. */
export function rounded(texts: TemplateStringsArray, ...values: (number | string)[]): string {
  const shown = values.map((one) => (typeof one === 'number' ? THREE_DIGITS.format(one) : one));
  return String.raw({ raw: texts }, ...shown);
}

/** As Markdown. `load` is the machine's one-minute load average when the row ended. */
export function formatTable(results: readonly (Result & { row: string; load: number })[]): string {
  const headings = ['Row', 'Work', 'Measured', 'Baseline', 'Target', 'Result', 'Load'];
  const rows = results.map(({ row, work, measured, baseline = '', target = '', met, load }) => {
    const result = met === undefined ? '' : met ? 'met' : 'MISSED';
    return [row, work, measured, baseline, target, result, load.toFixed(1)];
  });
  const widths = headings.map((heading, column) =>
    Math.max(heading.length, ...rows.map((cells) => cells[column].length)),
  );
  return [headings, widths.map((width) => '-'.repeat(width)), ...rows]
    .map((cells) => `| ${cells.map((cell, column) => cell.padEnd(widths[column])).join(' | ')} |`)
    .join('\n');
}
