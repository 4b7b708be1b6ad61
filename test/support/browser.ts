import { chromium, type Browser } from 'playwright-core';
import { program } from './programs.ts';

/** Starts a headless Chromium with an empty profile and no background traffic. Close it after. */
export function launchBrowser(): Promise<Browser> {
  return chromium.launch({
    executablePath: program('chromium'),
    args: [
      '--disable-gpu',
      '--disable-lcd-text',
      '--disable-quic',
      '--disable-background-networking',
    ],
    timeout: 120_000,
  });
}
