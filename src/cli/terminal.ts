/** Text for people at a terminal. Whatever came from a cluster passes through `sanitize`. */

import type { HealthStatus } from '../model/verdict.ts';

const COLOR_CODES: Readonly<Record<HealthStatus, number>> = {
  UNHEALTHY: 31,
  DEGRADED: 33,
  UNKNOWN: 35,
  PROGRESSING: 36,
  HEALTHY: 32,
  SUSPENDED: 90,
};

/** Control characters, and those that reorder the text around them. */
const UNSAFE = /[\p{Cc}\p{Bidi_Control}\p{Zl}\p{Zp}]/gu;

function escape(character: string): string {
  return `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
}

/** One line that cannot move the cursor, change colours or pose as another row. */
export function sanitize(text: string): string {
  return text.replace(/[\t\r\n]+/g, ' ').replace(UNSAFE, escape);
}

/** Indented JSON. JSON.stringify alone lets DEL, C1 and bidirectional controls through. */
export function formatJson(value: unknown): string {
  const json = JSON.stringify(value, null, 2);
  return `${json.replace(UNSAFE, (character) => (character === '\n' ? character : escape(character)))}\n`;
}

/** Colour is for terminals, unless FORCE_COLOR asks for it. NO_COLOR always turns it off. */
export function wantsColor(
  stream: { isTTY?: boolean } = process.stdout,
  env: Readonly<Record<string, string | undefined>> = process.env,
): boolean {
  if (env.NO_COLOR) return false;
  if (env.FORCE_COLOR) return env.FORCE_COLOR !== '0' && env.FORCE_COLOR !== 'false';
  return stream.isTTY === true && env.TERM !== 'dumb';
}

export function colorByStatus(text: string, status: HealthStatus, color: boolean): string {
  return color ? `\u001B[${COLOR_CODES[status]}m${text}\u001B[39m` : text;
}

/** Plain text, or text in the colour of a status. */
export type Cell = string | { text: string; status: HealthStatus };

/** Aligned columns, with every cell sanitized. The last column is not padded, so it may be long. */
export function formatTable(
  headings: readonly string[],
  rows: readonly (readonly Cell[])[],
  color = false,
): string {
  const lines = [headings, ...rows].map((row) =>
    row.map((cell) =>
      typeof cell === 'string'
        ? { text: sanitize(cell), status: undefined }
        : { text: sanitize(cell.text), status: cell.status },
    ),
  );
  const widths = headings.map((_, column) =>
    lines.reduce((width, line) => Math.max(width, line[column]?.text.length ?? 0), 0),
  );
  return lines
    .map((line) => {
      const cells = line.map(({ text, status }, column) => {
        const padding = ' '.repeat(Math.max(0, (widths[column] ?? 0) - text.length));
        const painted = status === undefined ? text : colorByStatus(text, status, color);
        return column === line.length - 1 ? painted : painted + padding;
      });
      return `${cells.join('  ').trimEnd()}\n`;
    })
    .join('');
}
