import type { Http2ServerResponse } from 'node:http2';
import type { ApiServer } from './api-server.ts';
import { apiVersionOf } from './kinds.ts';
import { atVersion, type Change } from './object-store.ts';
import { filterOf, present, wholeNumberOf, type Read } from './reads.ts';
import { StatusError } from './status-error.ts';

const BOOKMARK_INTERVAL_MS = 60_000;
const LONGEST_WATCH_SECONDS = 3600;
/** A client that falls this far behind is dropped, as a real server drops it. */
const MAX_UNSENT_BYTES = 64 * 1024 * 1024;

export function serveWatch(server: ApiServer, read: Read, response: Http2ServerResponse): void {
  const { store } = server;
  const { kind, query } = read;
  if (query.has('sendInitialEvents')) throw new StatusError(400, 'sendInitialEvents is not served');
  const matches = filterOf(read);
  const from = wholeNumberOf(query, 'resourceVersion');
  const seconds = wholeNumberOf(query, 'timeoutSeconds') || LONGEST_WATCH_SECONDS;

  function send(type: string, object: object): void {
    if (server.mode === 'hang') return;
    if (response.writableLength > MAX_UNSENT_BYTES) response.destroy();
    else response.write(`${JSON.stringify({ type, object })}\n`);
  }

  // To a client, an object that enters or leaves its selection is added or deleted.
  function sendChange({ kind: changed, version, before, after }: Change): void {
    if (changed !== kind) return;
    const was = before !== undefined && matches(before);
    if (after && matches(after)) send(was ? 'MODIFIED' : 'ADDED', present(after, read));
    else if (was) send('DELETED', present(atVersion(before, version), read));
  }

  function sendBookmark(): void {
    if (query.get('allowWatchBookmarks') !== 'true') return;
    const metadata = { resourceVersion: String(store.version) };
    const bookmark = { kind, apiVersion: apiVersionOf(kind), metadata };
    send('BOOKMARK', present(bookmark, read));
  }

  // The empty write sends the headers over HTTP/1.1 too.
  response.writeHead(200, { 'content-type': 'application/json' }).write('');
  if (from !== 0 && !store.remembers(from)) {
    send('ERROR', store.expired(from));
    response.end();
    return;
  }
  const backlog =
    from === 0
      ? store.list(kind).map((after) => ({ kind, version: store.version, after }))
      : store.changesSince(from);
  backlog.forEach(sendChange);

  const stopListening = store.onChange(sendChange);
  const bookmarks = setInterval(sendBookmark, BOOKMARK_INTERVAL_MS);
  const timeout = setTimeout(finish, Math.min(seconds, LONGEST_WATCH_SECONDS) * 1000);
  response.once('close', stop);

  function finish(): void {
    sendBookmark();
    stop();
    if (server.mode !== 'hang') response.end();
  }

  function stop(): void {
    stopListening();
    clearInterval(bookmarks);
    clearTimeout(timeout);
  }
}
