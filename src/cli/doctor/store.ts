/** Looks at the store without making, locking or writing to it, so a gateway may be running. */

import { accessSync, constants, existsSync, statSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import type { Settings } from '../../model/settings.ts';
import { foreign, tooNew, unavailable } from '../../store/errors.ts';

/** Says what state the store is in. Throws what would stop a gateway from using it. */
export function inspectStore({ dataDir, databaseUrl }: Settings): Promise<string> {
  return databaseUrl === undefined ? inspectFile(dataDir) : inspectDatabase(databaseUrl);
}

function describe(place: string, format: number, knownFormat: number): string {
  if (format > knownFormat) throw tooNew(place, format, knownFormat);
  if (format === 0) return `There is none yet. The gateway will make it at ${place}`;
  const upgrade = format < knownFormat ? `, which the gateway will upgrade to ${knownFormat}` : '';
  return `${place} has format ${format}${upgrade}`;
}

async function inspectFile(dataDir: string): Promise<string> {
  const [{ explaining, inspect }, { MIGRATIONS }] = await Promise.all([
    import('../../store/sqlite/file.ts'),
    import('../../store/sqlite/migrations.ts'),
  ]);
  const path = resolve(dataDir, 'fleetpulse.db');
  const format = explaining(path, () => {
    requireWritable(path);
    return inspect(path);
  });
  return describe(path, format, MIGRATIONS.length);
}

function requireWritable(path: string): void {
  if (existsSync(path)) accessSync(path, constants.R_OK | constants.W_OK);
  let folder = dirname(path);
  while (!existsSync(folder)) folder = dirname(folder);
  if (!statSync(folder).isDirectory()) throw unavailable(path, `${folder} is not a folder`);
  accessSync(folder, constants.W_OK | constants.X_OK);
}

async function inspectDatabase(url: string): Promise<string> {
  const [{ Database }, { FORMAT }] = await Promise.all([
    import('../../store/postgres/database.ts'),
    import('../../store/postgres/schema.ts'),
  ]);
  const database = new Database(url);
  const { place, query } = database;
  try {
    const [found] = await query<{
      encoding: string;
      readOnly: boolean;
      mayCreate: boolean;
      tables: string[];
    }>(`
      SELECT current_setting('server_encoding') AS encoding,
        current_setting('transaction_read_only')::boolean AS "readOnly",
        coalesce(
          (SELECT has_schema_privilege(oid, 'CREATE') FROM pg_namespace WHERE nspname = 'fleetpulse'),
          has_database_privilege(current_database(), 'CREATE')) AS "mayCreate",
        ARRAY(SELECT tablename::text FROM pg_tables WHERE schemaname = 'fleetpulse') AS tables`);
    if (found?.encoding !== 'UTF8') {
      throw unavailable(
        place,
        `its encoding is ${found?.encoding}. Create one with ENCODING 'UTF8'.`,
      );
    }
    if (found.readOnly) throw unavailable(place, 'it is read-only. Connect to the primary.');
    if (found.tables.length === 0) {
      if (found.mayCreate) return describe(place, 0, FORMAT);
      throw unavailable(place, 'the user may not create the schema fleetpulse. Grant it CREATE.');
    }
    if (!found.tables.includes('head')) throw foreign(place);
    const [head] = await query<{ format: unknown }>(
      `SELECT to_json(h) -> 'format' AS format FROM fleetpulse.head h`,
    );
    if (typeof head?.format !== 'number') throw foreign(place);
    return describe(place, head.format, FORMAT);
  } finally {
    await database.close();
  }
}
