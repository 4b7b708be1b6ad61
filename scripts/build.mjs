import { build, installIfStale } from './preparation.mjs';

// As `prepare`, it is run by an install, which must not start another.
if (process.env.npm_lifecycle_event !== 'prepare') installIfStale();
build();
