// Runs `fleetpulse demo` in this process, after whatever set-up it needs.
import { pathToFileURL } from 'node:url';
import { buildIfStale, installIfStale, MAIN } from './preparation.mjs';

const parent = process.ppid;
installIfStale();
buildIfStale();

// npm passes a signal to the shell that it runs scripts in, and some shells die without passing it on.
const orphanCheck = setInterval(() => {
  if (process.ppid === parent) return;
  clearInterval(orphanCheck);
  process.kill(process.pid, 'SIGTERM');
}, 200).unref();

process.argv.splice(1, 1, MAIN, 'demo');
await import(pathToFileURL(MAIN).href);
