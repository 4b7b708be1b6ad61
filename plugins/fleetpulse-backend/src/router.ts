import type { AuditorService } from '@backstage/backend-plugin-api';
import { stringifyEntityRef } from '@backstage/catalog-model';
import { InputError, toError } from '@backstage/errors';
import {
  fleetpulseEntityReadPermission as read,
  fleetpulseEntityRecheckPermission as recheck,
  MAX_SEARCH_LENGTH,
} from 'backstage-plugin-fleetpulse-common';
import type { GatewayClient } from 'backstage-plugin-fleetpulse-node';
import type { Request, Router } from 'express';
import createPromiseRouter from 'express-promise-router';
import { z } from 'zod';
import type { Access } from './Access';
import type { Feeds } from './Feeds';
import { entitySource, fleetSource, recheckTarget } from './sources';
import { streamView } from './stream';

const ENTITY = '/entities/:kind/:namespace/:name';

const entityRefSchema = z.object({ kind: z.string(), namespace: z.string(), name: z.string() });
const fleetQuerySchema = z.object({
  search: z.string().trim().max(MAX_SEARCH_LENGTH).optional(),
  after: z.string().max(2000).optional(),
});

export function createRouter(options: {
  access: Access;
  auditor: AuditorService;
  feeds: Feeds;
  gateway: GatewayClient;
}): Router {
  const { access, auditor, feeds, gateway } = options;
  const router = createPromiseRouter();

  const entityOf = async (request: Request) => {
    const ref = parse(entityRefSchema, request.params);
    return entitySource(gateway, await access.entity(request, ref, [read]));
  };
  const fleetOf = async (request: Request) => {
    await access.fleet(request);
    return fleetSource(gateway, parse(fleetQuerySchema, request.query));
  };

  for (const [path, sourceOf] of [
    [ENTITY, entityOf],
    ['/fleet', fleetOf],
  ] as const) {
    router.get(path, async (request, response) => {
      const source = await sourceOf(request);
      response.set('cache-control', 'no-store').json(await source.read());
    });
    router.get(`${path}/stream`, async (request, response) => {
      streamView(feeds, await sourceOf(request), response);
    });
  }

  router.post(`${ENTITY}/recheck`, async (request, response) => {
    const ref = parse(entityRefSchema, request.params);
    // The gateway sees only Backstage's token, so this is the one record of who asked.
    const audit = await auditor.createEvent({
      eventId: 'recheck',
      severityLevel: 'medium',
      request,
      meta: { entityRef: stringifyEntityRef(ref) },
    });
    try {
      const target = await access.entity(request, ref, [read, recheck]);
      const summary = await recheckTarget(gateway, target);
      feeds.refresh(entitySource(gateway, target));
      await audit.success();
      response.json(summary);
    } catch (error) {
      await audit.fail({ error: toError(error) });
      throw error;
    }
  });

  return router;
}

function parse<T>(schema: z.ZodType<T>, input: unknown): T {
  const result = schema.safeParse(input);
  if (!result.success) throw new InputError(z.prettifyError(result.error));
  return result.data;
}
