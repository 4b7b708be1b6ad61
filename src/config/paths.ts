import { homedir } from 'node:os';
import { isAbsolute, join, resolve } from 'node:path';

/** No shell expands `~/` in a file, or after `--flag=`. */
export function resolvePath(path: string, from: string, env: NodeJS.ProcessEnv): string {
  return /^~([/\\]|$)/.test(path) ? join(homeOf(env), path.slice(1)) : resolve(from, path);
}

export function defaultDataDir(env: NodeJS.ProcessEnv): string {
  const { XDG_DATA_HOME, LOCALAPPDATA } = env;
  if (XDG_DATA_HOME && isAbsolute(XDG_DATA_HOME)) return join(XDG_DATA_HOME, 'fleetpulse');
  if (process.platform === 'win32' && LOCALAPPDATA) return join(LOCALAPPDATA, 'fleetpulse');
  const folder = process.platform === 'darwin' ? 'Library/Application Support' : '.local/share';
  return join(homeOf(env), folder, 'fleetpulse');
}

function homeOf(env: NodeJS.ProcessEnv): string {
  return env.HOME || homedir();
}
