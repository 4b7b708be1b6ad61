import type { Logger } from '../runtime/logger.ts';
import type { Store } from './store.ts';

export interface StoreOptions {
  /** The folder of the SQLite store. Not touched when `databaseUrl` is given. */
  dataDir: string;
  databaseUrl?: string | undefined;
  logger: Logger;
}

/**
 * Opens the store, making or migrating it as needed. One that is corrupt, foreign, locked or of a
 * newer format is refused with a FleetpulseError and left as it is.
 */
export async function openStore({ dataDir, databaseUrl, logger }: StoreOptions): Promise<Store> {
  // Only the driver in use is loaded.
  if (databaseUrl !== undefined) {
    const { openPostgresStore } = await import('./postgres/postgres-store.ts');
    return openPostgresStore(databaseUrl, logger);
  }
  const { SqliteStore } = await import('./sqlite/sqlite-store.ts');
  return new SqliteStore(dataDir);
}
