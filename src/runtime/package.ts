import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { asObject, asString } from '../model/json.ts';

/** The path of a file that ships in the package, such as `schema.graphql` or `dist/web`. */
export function packagePath(relative: string): string {
  return fileURLToPath(new URL(`../../${relative}`, import.meta.url));
}

export const VERSION: string =
  asString(asObject(JSON.parse(readFileSync(packagePath('package.json'), 'utf8'))).version) ?? '';
