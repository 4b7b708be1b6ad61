// Installs what is missing or stale. With --build, it then builds if a source has changed.
import { buildIfStale, installIfStale } from './preparation.mjs';

installIfStale();
if (process.argv.includes('--build')) buildIfStale();
