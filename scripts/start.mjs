// Runs `fleetpulse demo` in this process, so that signals and the exit code need no forwarding.
import { pathToFileURL } from 'node:url';
import { buildIfStale, installIfStale, MAIN } from './preparation.mjs';

installIfStale();
buildIfStale();
process.argv.splice(1, 1, MAIN, 'demo');
await import(pathToFileURL(MAIN).href);
