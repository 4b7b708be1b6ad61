/** Making, migrating or refusing the schema `fleetpulse`. */

import { FleetpulseError } from '../../model/errors.ts';
import { corrupt, foreign, tooNew } from '../errors.ts';
import type { Query } from './database.ts';
import { MIGRATIONS } from './migrations.ts';

export const FORMAT = MIGRATIONS.length;

/** Its payload is the id of a replica that committed, or RECHECKS_CHANGED. */
export const CHANNEL = 'fleetpulse';
export const RECHECKS_CHANGED = 'rechecks';

/** Any number serves, as long as every version of Fleetpulse uses the same. */
const MIGRATION_LOCK = 0x466c5073;

/** Brings the schema to the current format within the caller's transaction. Returns the log's id. */
export async function prepareSchema(query: Query, place: string): Promise<string> {
  await query(`SELECT pg_advisory_xact_lock(${MIGRATION_LOCK})`);
  const [found] = await query<{ encoding: string; present: boolean; tables: string[] }>(`
    SELECT current_setting('server_encoding') AS encoding,
      EXISTS (SELECT FROM pg_namespace WHERE nspname = 'fleetpulse') AS present,
      ARRAY(SELECT tablename::text FROM pg_tables WHERE schemaname = 'fleetpulse') AS tables`);
  if (found?.encoding !== 'UTF8') {
    throw new FleetpulseError(
      'STORE_UNSUITABLE',
      `The database at ${place} has the encoding ${found?.encoding}, which cannot hold all text. Create one with ENCODING 'UTF8'.`,
    );
  }
  if (found.tables.length > 0 && !found.tables.includes('head')) throw foreign(place);

  const format = found.tables.length > 0 ? (await readHead(query, place)).format : 0;
  if (format > FORMAT) throw tooNew(place, format, FORMAT);
  // IF NOT EXISTS would need the right to create schemas even where one was made for us.
  if (!found.present) await query('CREATE SCHEMA fleetpulse');
  for (const step of MIGRATIONS.slice(format)) await query(step);
  if (format < FORMAT) await query('UPDATE fleetpulse.head SET format = $1', [FORMAT]);
  return (await readHead(query, place)).logId;
}

async function readHead(query: Query, place: string): Promise<{ format: number; logId: string }> {
  // As JSON, since a newer or foreign table may have any columns.
  const [row] = await query<{ head: { format?: unknown; log_id?: unknown } }>(
    'SELECT to_json(h) AS head FROM fleetpulse.head h',
  );
  if (!row) throw corrupt(place, 'its head row is missing');
  if (typeof row.head.format !== 'number') throw foreign(place);
  return { format: row.head.format, logId: String(row.head.log_id) };
}
