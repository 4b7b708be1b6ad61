/** The statements that docs/storage.md gives for a restore. */

import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import Database from 'libsql';
import { expect, it, onTestFinished } from 'vitest';
import { cursorOf, seqOf } from '../../src/fleet/log-reader.ts';
import { describeWith } from '../support/describe-with.ts';
import { ROOT, temporaryDirectory } from '../support/paths.ts';
import { startPostgres } from '../support/postgres.ts';
import { openReplica, subject, transition } from './samples.ts';

const [FOR_SQLITE, FOR_POSTGRES] = readFileSync(join(ROOT, 'docs/storage.md'), 'utf8').match(
  /(?<=")UPDATE [^"]+/g,
);

async function expectCursorsExpiredBy(restore, options) {
  const before = await openReplica(options);
  await before.commit({ subjects: [subject('a')], log: [transition('a')] });
  const cursor = cursorOf(before.store, 1);
  await before.store.close();

  await restore();

  const { store, subjects } = await openReplica(options);
  expect(() => seqOf(store, cursor)).toThrow(expect.objectContaining({ code: 'CURSOR_EXPIRED' }));
  expect(subjects.get('a')).toEqual(subject('a'));
  expect((await store.readLog({ afterSeq: 0, limit: 10 })).entries).toHaveLength(1);
}

it('expire every cursor of a SQLite store, and keep its data', async () => {
  const dataDir = temporaryDirectory();
  const restore = () => {
    const database = new Database(join(dataDir, 'fleetpulse.db'));
    database.exec(FOR_SQLITE);
    database.close();
  };
  await expectCursorsExpiredBy(restore, { dataDir });
});

describeWith('postgresql')('on PostgreSQL', () => {
  it('they do the same', async () => {
    const server = await startPostgres();
    onTestFinished(() => server.close());
    const database = await server.createDatabase();
    await expectCursorsExpiredBy(() => database.query(FOR_POSTGRES), { databaseUrl: database.url });
  });
});
