/** A real PostgreSQL on loopback. Start one for each test file, and a database for each test. */

import { execFile, spawnSync } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import {
  chownSync,
  cpSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  realpathSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import pg from 'pg';
import { freePort, startChild, type Child } from './processes.ts';
import { program } from './programs.ts';

/** PostgreSQL refuses to run as root. */
const OWNER = process.getuid?.() === 0 ? { uid: 65534, gid: 65534 } : undefined;

export interface TestDatabase {
  /** For `--database-url`. It holds the password. */
  url: string;
  /** The URL by way of another loopback port, such as a link's. */
  urlThrough(port: number): string;
  /** Runs SQL as the superuser, on a connection of its own, and returns the rows. */
  query(sql: string, values?: unknown[]): Promise<pg.QueryResultRow[]>;
}

export interface Postgres {
  port: number;
  password: string;
  /** A new empty database. `clauses` follow CREATE DATABASE and its name. */
  createDatabase(clauses?: string): Promise<TestDatabase>;
  /** `crash` skips the last checkpoint, so the next start has to recover. */
  stop(how?: 'fast' | 'crash'): Promise<void>;
  /** Starts it again, with the same port and data. */
  start(): Promise<void>;
  restart(how?: 'fast' | 'crash'): Promise<void>;
  /** Stops it and removes its files. */
  close(): Promise<void>;
}

/** With `durable` it syncs to disk as in production. Only a benchmark can tell the difference. */
export async function startPostgres({ durable = false } = {}): Promise<Postgres> {
  // Not under the run's scratch folder, which only its owner can enter.
  const folder = mkdtempSync(join(tmpdir(), 'fleetpulse-postgres-'));
  const remove = () => rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
  process.once('exit', remove);
  if (OWNER) chownSync(folder, OWNER.uid, OWNER.gid);

  const bin = reachablePrograms(folder);
  const options = { ...OWNER, cwd: folder, env: { PATH: '/usr/bin:/bin', TZ: 'GMT' } };
  const password = randomBytes(12).toString('hex');
  writeFileSync(join(folder, 'password'), password, { mode: 0o644 });
  const setup = '-D data -U postgres --pwfile=password -A scram-sha-256 -E UTF8 --no-locale -N';
  await promisify(execFile)(join(bin, 'initdb'), setup.split(' '), options).catch((error) => {
    remove();
    throw error;
  });

  const port = await freePort();
  const settings = [
    'listen_addresses=127.0.0.1',
    `port=${port}`,
    'unix_socket_directories=',
    'shared_buffers=64MB',
    'dynamic_shared_memory_type=mmap',
    `fsync=${durable}`,
  ].flatMap((setting) => ['-c', setting]);
  let server: Child | undefined;
  let databaseCount = 0;

  function database(name: string): TestDatabase {
    const urlThrough = (to: number) => `postgres://postgres:${password}@127.0.0.1:${to}/${name}`;
    const url = urlThrough(port);
    return { url, urlThrough, query: (sql, values) => queryOnce(url, sql, values) };
  }

  async function start() {
    if (server?.running()) return;
    server = startChild(join(bin, 'postgres'), ['-D', 'data', ...settings], options);
    await server.until('PostgreSQL to accept queries', () => database('postgres').query('SELECT'));
  }

  async function stop(how = 'fast') {
    await server?.kill(how === 'crash' ? 'SIGQUIT' : 'SIGINT');
  }

  await start();
  return {
    port,
    password,
    start,
    stop,
    async createDatabase(clauses = '') {
      const name = `test_${++databaseCount}`;
      await database('postgres').query(`CREATE DATABASE ${name} ${clauses}`);
      return database(name);
    },
    async restart(how) {
      await stop(how);
      await start();
    },
    async close() {
      await stop('crash');
      process.off('exit', remove);
      remove();
    },
  };
}

async function queryOnce(url: string, sql: string, values?: unknown[]) {
  const client = new pg.Client({ connectionString: url, ssl: false }).on('error', () => {});
  try {
    await client.connect();
    return (await client.query(sql, values)).rows;
  } finally {
    await client.end();
  }
}

/**
 * The folder of `postgres` and `initdb`. An installation in root's home is out of the other user's
 * reach, so it is linked or copied into `folder`.
 */
function reachablePrograms(folder: string): string {
  const bin = dirname(realpathSync(program('postgres')));
  if (!OWNER || spawnSync(join(bin, 'postgres'), ['-V'], OWNER).status === 0) return bin;
  const prefix = join(folder, 'programs');
  mkdirSync(prefix, { mode: 0o755 });
  for (const part of ['lib', 'share']) {
    const from = join(dirname(bin), part);
    // Hard links cost nothing, but cannot cross file systems.
    if (spawnSync('cp', ['-al', from, prefix]).status === 0) continue;
    rmSync(join(prefix, part), { recursive: true, force: true });
    cpSync(from, join(prefix, part), { recursive: true, verbatimSymlinks: true });
  }
  mkdirSync(join(prefix, 'bin'), { mode: 0o755 });
  for (const name of ['postgres', 'initdb']) {
    const moved = withPrefix(readFileSync(join(bin, name)), dirname(bin), prefix);
    writeFileSync(join(prefix, 'bin', name), moved, { mode: 0o755 });
  }
  return join(prefix, 'bin');
}

/**
 * conda writes the installation's path into its programs, padded with NULs to leave room for a
 * longer one. Other builds have no such room, and find their files from where they are.
 */
function withPrefix(binary: Buffer, from: string, to: string): Buffer {
  for (let start = binary.indexOf(from); start >= 0; start = binary.indexOf(from, start + 1)) {
    const end = binary.indexOf(0, start);
    const text = Buffer.from(binary.toString('utf8', start, end).replaceAll(from, to));
    const room = binary.subarray(end, start + text.length + 1);
    if (room.every((byte) => byte === 0)) text.copy(binary.fill(0, start, end), start);
  }
  return binary;
}
