import { fileURLToPath, pathToFileURL } from 'node:url';
import { onTestFinished } from 'vitest';
import { builtFile } from '../support/paths.ts';
import { startChild } from '../support/processes.ts';
import { LONG_MS } from './samples.ts';

/** Starts writer.mjs, and waits until it has published a few commits. */
export async function startWriter(options: object, ttlMs = LONG_MS) {
  const child = startChild(process.execPath, [
    fileURLToPath(new URL('writer.mjs', import.meta.url)),
    pathToFileURL(builtFile('store/open.js')).href,
    JSON.stringify(options),
    String(ttlMs),
  ]);
  onTestFinished(async () => {
    await child.kill();
  });
  const published = () =>
    Array.from(child.stdout().matchAll(/published (\d+)\n/g), ([, seq]) => Number(seq));
  await child.until('its first commits', () => published().length >= 5);
  return { ...child, published };
}
