import pg from 'pg';
import { FleetpulseError, messageOf } from '../../model/errors.ts';
import { asObject } from '../../model/json.ts';

export interface Address {
  /** Host, port and database. Safe to show. */
  place: string;
  /** Why a call failed, without the password. */
  explain(error: unknown): string;
}

export function addressOf(url: string): Address {
  // An unescaped delimiter ends the password early, and its rest would be shown as the address.
  if (!/^postgres(ql)?:\/\//i.test(url) || /#|\/\/[^/?]*(\/[^?]*|\?[^=]*)@/.test(url)) {
    throw invalidUrl();
  }
  const { host, port, database, password } = parse(url);
  const place = `${host.includes(':') ? `[${host}]` : host}:${port}/${database ?? ''}`;
  return {
    place,
    explain(error) {
      // A name with several addresses fails with one error for each, and no message of its own.
      const errors: unknown[] = error instanceof AggregateError ? error.errors : [error];
      const message = errors.map(messageOf).join('; ');
      return password ? message.replaceAll(password, '***') : message;
    },
  };
}

/** A client that is never connected reads the URL and the PG* variables as the real ones will. */
function parse(url: string): pg.Client {
  try {
    return new pg.Client({ connectionString: url });
  } catch (error) {
    const { code, path } = asObject(error);
    if (typeof path !== 'string') throw invalidUrl();
    throw new FleetpulseError(
      'INVALID_DATABASE_URL',
      `The database URL names the file ${path}, which cannot be read (${String(code)}).`,
    );
  }
}

function invalidUrl(): FleetpulseError {
  return new FleetpulseError(
    'INVALID_DATABASE_URL',
    'The database URL must look like postgres://user:password@host:5432/database, with any / ? # or % in the password percent-encoded.',
  );
}
