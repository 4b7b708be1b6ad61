import { homedir } from 'node:os';
import { isAbsolute, join, resolve } from 'node:path';

export type Environment = Readonly<Record<string, string | undefined>>;

/** No shell expands `~/` in a file, or after `--flag=`. */
export function resolvePath(path: string, from: string, env: Environment): string {
  return /^~([/\\]|$)/.test(path) ? join(homeOf(env), path.slice(1)) : resolve(from, path);
}

export function defaultDataDir(env: Environment): string {
  const { XDG_DATA_HOME, LOCALAPPDATA } = env;
  if (XDG_DATA_HOME && isAbsolute(XDG_DATA_HOME)) return join(XDG_DATA_HOME, 'fleetpulse');
  if (process.platform === 'win32' && LOCALAPPDATA) return join(LOCALAPPDATA, 'fleetpulse');
  const folder = process.platform === 'darwin' ? 'Library/Application Support' : '.local/share';
  return join(homeOf(env), folder, 'fleetpulse');
}

function homeOf(env: Environment): string {
  return env.HOME || homedir();
}
