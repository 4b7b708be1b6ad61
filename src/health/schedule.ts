/** A CronJob's schedule, as far as is needed to tell that a run is overdue. */

import { MINUTE_MS } from './lifecycle.ts';

const HOUR_MS = 60 * MINUTE_MS;
/** The scheduler looks no further ahead either. */
const HORIZON_MS = 5 * 366 * 24 * HOUR_MS;
const UNITS_MS: Readonly<Record<string, number>> = { h: HOUR_MS, m: MINUTE_MS, s: 1000 };
const MACROS = new Map([
  ['@yearly', '0 0 1 1 *'],
  ['@annually', '0 0 1 1 *'],
  ['@monthly', '0 0 1 * *'],
  ['@weekly', '0 0 * * 0'],
  ['@daily', '0 0 * * *'],
  ['@midnight', '0 0 * * *'],
  ['@hourly', '0 * * * *'],
]);
const MONTHS = 'jan feb mar apr may jun jul aug sep oct nov dec'.split(' ');
const WEEKDAYS = 'sun mon tue wed thu fri sat'.split(' ');
/** Every offset from UTC that a time zone can have, from -12:00 to +14:00. */
const OFFSETS_MS = Array.from({ length: 105 }, (_, index) => (index - 48) * 15 * MINUTE_MS);

interface Field {
  values: ReadonlySet<number>;
  /** Written as `*` or `?`. */
  any: boolean;
}

type Schedule = Record<'minute' | 'hour' | 'day' | 'month' | 'weekday', Field>;

/**
 * The longest that the first run after `afterMs` can take to come, in any time zone: without
 * `timeZone`, only the controller knows which. Undefined if it never comes, or cannot be read.
 */
export function longestWaitMs(text: string, afterMs: number): number | undefined {
  const plain = text.trim().replace(/^(CRON_)?TZ=\S+\s+/, '');
  if (plain.startsWith('@every ')) return durationMs(plain.slice('@every '.length));
  const schedule = parse(MACROS.get(plain) ?? plain);
  if (schedule === undefined) return undefined;
  const { hour, day, month, weekday } = schedule;
  const hourly = hour.any && day.any && month.any && weekday.any;
  let longestMs = 0;
  for (const offsetMs of hourly ? OFFSETS_MS.slice(0, 4) : OFFSETS_MS) {
    const nextMs = nextRunMs(schedule, afterMs + offsetMs);
    if (nextMs === undefined) return undefined;
    longestMs = Math.max(longestMs, nextMs - afterMs - offsetMs);
  }
  // The day on which summer time ends has 25 hours.
  return hourly ? longestMs : longestMs + HOUR_MS;
}

function durationMs(text: string): number | undefined {
  if (!/^(\d+(\.\d+)?[hms])+$/.test(text)) return undefined;
  let totalMs = 0;
  for (const [, count, unit = ''] of text.matchAll(/([\d.]+)([hms])/g)) {
    totalMs += Number(count) * (UNITS_MS[unit] ?? 0);
  }
  return totalMs || undefined;
}

function parse(text: string): Schedule | undefined {
  const parts = text.toLowerCase().split(/\s+/);
  if (parts.length !== 5) return undefined;
  const minute = parseField(parts[0], 0, 59);
  const hour = parseField(parts[1], 0, 23);
  const day = parseField(parts[2], 1, 31);
  const month = parseField(parts[3], 1, 12, MONTHS);
  const weekday = parseField(parts[4], 0, 6, WEEKDAYS);
  return minute && hour && day && month && weekday && { minute, hour, day, month, weekday };
}

function parseField(text: string | undefined, min: number, max: number, names: string[] = []) {
  const numberOf = (word: string) => (names.includes(word) ? min + names.indexOf(word) : +word);
  const field = { values: new Set<number>(), any: false };
  for (const item of (text ?? '').split(',')) {
    const match = /^(?:[*?]|(\w+)(?:-(\w+))?)(?:\/(\d+))?$/.exec(item);
    if (match === null) return undefined;
    const [, first, last, every] = match;
    const step = Number(every ?? 1);
    const from = first === undefined ? min : numberOf(first);
    const open = first === undefined || every !== undefined;
    const to = last === undefined ? (open ? max : from) : numberOf(last);
    if (!(min <= from && from <= to && to <= max && step > 0)) return undefined;
    for (let value = from; value <= to; value += step) field.values.add(value);
    field.any ||= first === undefined && step === 1;
  }
  return field;
}

/** Both times are those of a wall clock, written as UTC. */
function nextRunMs(schedule: Schedule, afterMs: number): number | undefined {
  const time = new Date((Math.floor(afterMs / MINUTE_MS) + 1) * MINUTE_MS);
  while (time.getTime() - afterMs < HORIZON_MS) {
    if (!schedule.month.values.has(time.getUTCMonth() + 1)) {
      time.setUTCMonth(time.getUTCMonth() + 1, 1);
      time.setUTCHours(0, 0);
    } else if (!isRunDay(schedule, time)) time.setUTCHours(24, 0);
    else if (!schedule.hour.values.has(time.getUTCHours())) time.setUTCMinutes(60);
    else if (schedule.minute.values.has(time.getUTCMinutes())) return time.getTime();
    else time.setTime(time.getTime() + MINUTE_MS);
  }
  return undefined;
}

/** When both the day of the month and of the week are restricted, either will do. */
function isRunDay({ day, weekday }: Schedule, time: Date): boolean {
  const [byDay, byWeekday] = [
    day.values.has(time.getUTCDate()),
    weekday.values.has(time.getUTCDay()),
  ];
  return day.any || weekday.any ? byDay && byWeekday : byDay || byWeekday;
}
