import { readFile } from 'node:fs/promises';
import { codeOf } from '../errors.ts';
import { unavailable, type SourceRules } from './source.ts';

const REREAD_MS = 60_000;

/** While the file is missing or empty, as it can be during rotation, the last token serves. */
export function tokenFileRules(path: string, firstToken: string | undefined): SourceRules {
  let token = firstToken;
  return {
    firstBackoffMs: 500,
    maxBackoffMs: 2000,
    async obtain() {
      try {
        token = (await readFile(path, 'utf8')).trim() || token;
      } catch (error) {
        if (!token) throw unavailable(`Cannot read the token file ${path} (${codeOf(error)})`);
      }
      if (!token) throw unavailable(`The token file ${path} is empty`);
      return { token, expiresAtMs: Date.now() + REREAD_MS };
    },
  };
}
