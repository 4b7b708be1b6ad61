import { pathToFileURL } from 'node:url';
import Database from 'libsql';

/** libsql aborts the process when given a boolean or undefined, so nothing else may be bound. */
export type Value = string | number | null;

export interface Connection {
  /** Runs statements that have no parameters. */
  exec(sql: string): void;
  run(sql: string, values: Value[]): void;
  /** The caller states the columns that its SQL selects. */
  rows<Row extends Value[]>(sql: string, values?: Value[]): Row[];
  /** Commits what `work` did, or none of it. A durable one reaches the disk before it returns. */
  transaction<T>(durable: boolean, work: () => T): T;
  close(): void;
}

/**
 * Opens a file as the schema `fleetpulse`. libsql cannot finalize a statement, and keeps a closed
 * database open until all its statements are collected. So each statement is prepared once, and
 * the file is attached to an empty database, from which it can be detached at a known time.
 */
export function connect(path: string, access: 'mode=rw' | 'mode=ro' | 'immutable=1'): Connection {
  const database = new Database(':memory:');
  const statements = new Map<string, Database.Statement<[Value[]]>>();
  let open = true;

  function exec(sql: string): void {
    if (!open) throw new Error('it is closed');
    database.exec(sql);
  }

  function use<T>(sql: string, work: (statement: Database.Statement<[Value[]]>) => T): T {
    if (!open) throw new Error('it is closed');
    const statement = statements.get(sql) ?? database.prepare<[Value[]]>(sql);
    statements.set(sql, statement);
    return work(statement);
  }

  try {
    const uri = `${pathToFileURL(path).href}?${access}`;
    use('ATTACH ? AS fleetpulse', (statement) => statement.run([uri]));
  } catch (error) {
    database.close();
    throw error;
  }

  return {
    exec,
    run: (sql, values) => void use(sql, (statement) => statement.run(values)),
    rows: <Row>(sql: string, values: Value[] = []) =>
      // oxlint-disable-next-line typescript/no-unsafe-type-assertion
      use(sql, (statement) => statement.raw().all(values) as Row[]),
    transaction(durable, work) {
      exec(`PRAGMA fleetpulse.synchronous = ${durable ? 'FULL' : 'NORMAL'}; BEGIN IMMEDIATE`);
      try {
        const result = work();
        exec('COMMIT');
        return result;
      } finally {
        // After some failures, a full disk among them, SQLite has rolled back by itself.
        if (database.inTransaction) exec('ROLLBACK');
      }
    },
    close() {
      if (!open) return;
      open = false;
      try {
        if (database.inTransaction) database.exec('ROLLBACK');
        database.exec('DETACH fleetpulse');
      } finally {
        database.close();
      }
    },
  };
}
