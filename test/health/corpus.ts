import { readFileSync } from 'node:fs';
import { join } from 'node:path';

const folder = process.env.FLEETPULSE_UPSTREAM_DATA;

/** Objects and verdicts by the Argo CD contributors (Apache-2.0). Empty without the data. */
export const corpus = folder
  ? readFileSync(join(folder, 'objects/argo-cd.jsonl'), 'utf8')
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line))
  : [];
