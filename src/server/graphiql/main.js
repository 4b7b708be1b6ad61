/** GraphiQL in the browser. scripts/build-graphiql.mjs bundles it. */

import { createTransport } from '@graphiql/toolkit';
import { GraphiQL } from 'graphiql';
import 'graphiql/style.css';
import { createClient } from 'graphql-ws';
import { createElement } from 'react';
import { createRoot } from 'react-dom/client';
import overview from './examples/1-overview.graphql';
import incidents from './examples/2-incidents.graphql';
import transitions from './examples/3-transitions.graphql';
import recheck from './examples/4-recheck.graphql';
import history from './examples/5-history.graphql';

const endpoint = `${location.origin}${location.pathname}`;

globalThis.MonacoEnvironment = {
  getWorker(_id, label) {
    const name = label === 'json' || label === 'graphql' ? label : 'editor';
    return new Worker(new URL(`${name}.worker.js`, import.meta.url), { type: 'module' });
  },
};

let authorization;

const transport = createTransport({
  url: endpoint,
  supportedMethods: ['POST'],
  enableIncrementalDelivery: false,
  subscriptionClient: {
    iterate: (parameters) =>
      createClient({
        url: endpoint.replace(/^http/, 'ws'),
        connectionParams: { authorization },
        // A retry would start again from the first cursor, and show events twice or skip them.
        retryAttempts: 0,
      }).iterate(parameters),
  },
});

// The transport gives subscriptions no headers, so the token is taken from each request here.
const send = transport.send.bind(transport);
transport.send = (request) => {
  authorization = new Headers(request.headers).get('authorization') ?? undefined;
  return send(request);
};

const defaultTabs = [overview, incidents, transitions, recheck, history].map((query) => ({
  query,
}));
createRoot(document.getElementById('graphiql')).render(
  createElement(GraphiQL, { transport, defaultTabs }),
);
