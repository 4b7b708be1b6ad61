import { getArgumentValues, type GraphQLSchema } from 'graphql';
import { collectFields } from 'graphql/execution/collectFields.js';
import type { FleetEvent } from '../fleet/fleet.ts';
import type { Caller } from '../model/grants.ts';
import { createTurns } from '../runtime/turns.ts';
import type { Operation } from './admission.ts';
import type { Services } from './context.ts';
import { apiError } from './errors.ts';
import type { SubscriptionHealthTransitionedArgs } from './generated/resolvers.ts';
import { createRenderers, type Renderer } from './renderers.ts';
import { transitionFilter } from './resolvers/arguments.ts';

const EVENTS_PER_TURN = 500;

/** Where a subscription's events go. */
export interface Sink {
  /** A promise while the client is too far behind to be sent more. It never rejects. */
  backlog(): Promise<void> | undefined;
  send(json: Buffer, cursor: string): void;
}

export interface Subscription {
  /** Sends events until `stop` is called or the stream fails. Call it exactly once. */
  deliver(sink: Sink): Promise<void>;
  stop(this: void): void;
}

export interface Subscriptions {
  /** `resumeAfter` takes the place of the operation's own cursor. */
  open(operation: Operation, caller: Caller, resumeAfter?: string): Promise<Subscription>;
  count(): number;
}

export function createSubscriptions(
  schema: GraphQLSchema,
  services: Services,
  maxPerCaller: number,
): Subscriptions {
  const rendererFor = createRenderers(services);
  const bookTurn = createTurns(EVENTS_PER_TURN);
  const countByCaller = new Map<string, number>();

  function reserve({ name }: Caller): () => void {
    const count = countByCaller.get(name) ?? 0;
    if (count >= maxPerCaller) {
      const message = `A caller may have at most ${maxPerCaller} subscriptions at once.`;
      throw apiError('SUBSCRIPTION_LIMIT_EXCEEDED', message, { limit: maxPerCaller });
    }
    countByCaller.set(name, count + 1);
    return () => {
      const left = (countByCaller.get(name) ?? 1) - 1;
      if (left === 0) countByCaller.delete(name);
      else countByCaller.set(name, left);
    };
  }

  function subscriptionOf(
    events: AsyncIterableIterator<FleetEvent>,
    renderer: Renderer,
    release: () => void,
  ): Subscription {
    let stopped = false;
    function stop(): void {
      if (stopped) return;
      stopped = true;
      release();
      renderer.release();
      void events.return?.();
    }
    // The next event is read only once this one is sent, so a slow client queues nothing here.
    async function deliver(sink: Sink): Promise<void> {
      try {
        for (let next = await events.next(); !next.done; next = await events.next()) {
          const turn = bookTurn();
          if (turn) await turn;
          if (stopped) return;
          const rendered = renderer.render(next.value);
          const json = rendered instanceof Promise ? await rendered : rendered;
          for (let wait = sink.backlog(); wait; wait = sink.backlog()) await wait;
          if (stopped) return;
          sink.send(json, next.value.cursor);
        }
      } finally {
        stop();
      }
    }
    return { deliver, stop };
  }

  return {
    async open(operation, caller, resumeAfter) {
      const { filter, after } = streamArguments(schema, operation);
      const release = reserve(caller);
      try {
        const view = services.fleet.viewFor(caller);
        const cursor = resumeAfter ?? after ?? undefined;
        const events = await view.events(transitionFilter(filter), cursor);
        return subscriptionOf(events, rendererFor(operation, caller), release);
      } catch (error) {
        release();
        throw error;
      }
    },
    count: () => [...countByCaller.values()].reduce((sum, count) => sum + count, 0),
  };
}

function streamArguments(
  schema: GraphQLSchema,
  { plan, variables }: Operation,
): SubscriptionHealthTransitionedArgs {
  const type = schema.getSubscriptionType();
  if (type) {
    const fragments = Object.fromEntries(plan.fragments);
    const { selectionSet } = plan.definition;
    const [nodes] = collectFields(schema, fragments, variables, type, selectionSet).values();
    const node = nodes?.[0];
    const field = node && type.getFields()[node.name.value];
    if (field) return getArgumentValues(field, node, variables);
  }
  throw apiError('GRAPHQL_VALIDATION_FAILED', 'A subscription must select healthTransitioned.');
}
