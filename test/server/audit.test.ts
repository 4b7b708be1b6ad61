import { serverAudits } from 'graphql-http';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { serve } from './harness.ts';

let api;
beforeAll(async () => {
  api = await serve();
});
afterAll(() => api.close());

const audits = serverAudits({ url: () => api.url });

// Like Apollo Server, the gateway answers an operation that cannot run with 400 in either media type.
const isDeclined = (name) =>
  /^SHOULD use .*200 .* failure when accepting application\/json$/.test(name);

it('is audited against every MUST of graphql-http', () => {
  expect(audits.filter(({ name }) => name.startsWith('MUST')).length).toBeGreaterThanOrEqual(13);
});

it.each(audits.filter(({ name }) => !isDeclined(name)))('$id $name', async ({ fn }) => {
  const result = await fn();

  expect(result.status === 'ok' ? 'ok' : result.reason).toBe('ok');
});
