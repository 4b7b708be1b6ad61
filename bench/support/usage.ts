/** What a process uses, read from outside it, so that measuring costs it nothing. Linux only. */

import { readdirSync, readFileSync, readlinkSync } from 'node:fs';

/** User and system time of all its threads, the garbage collector's included. */
export function cpuMs(pid: number): number {
  const nanoseconds = readdirSync(`/proc/${pid}/task`).map((thread) =>
    Number.parseInt(readFileSync(`/proc/${pid}/task/${thread}/schedstat`, 'utf8')),
  );
  return nanoseconds.reduce((sum, each) => sum + each) / 1e6;
}

export async function cpuDuring<T>(pid: number, work: () => Promise<T>) {
  const [beforeMs, startMs] = [cpuMs(pid), performance.now()];
  const result = await work();
  return { result, cpuMs: cpuMs(pid) - beforeMs, elapsedMs: performance.now() - startMs };
}

/** Resident memory now, and the most since the process started. */
export function memoryOf(pid: number): { residentMib: number; peakMib: number } {
  const status = readFileSync(`/proc/${pid}/status`, 'utf8');
  const mib = (field: string) => Number(new RegExp(`${field}:\\s+(\\d+)`).exec(status)?.[1]) / 1024;
  return { residentMib: mib('VmRSS'), peakMib: mib('VmHWM') };
}

export function socketsOf(pid: number): number {
  return readdirSync(`/proc/${pid}/fd`).filter((descriptor) => {
    try {
      return readlinkSync(`/proc/${pid}/fd/${descriptor}`).startsWith('socket:');
    } catch {
      // It was closed after the listing.
      return false;
    }
  }).length;
}
