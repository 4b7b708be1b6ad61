/** GraphiQL in the browser. scripts/build-graphiql.mjs bundles it. */

import { GraphiQL } from 'graphiql';
import 'graphiql/style.css';
import { getOperationAST, OperationTypeNode, parse } from 'graphql';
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

function isSubscription({ query, operationName }) {
  try {
    return (
      getOperationAST(parse(query), operationName)?.operation === OperationTypeNode.SUBSCRIPTION
    );
  } catch {
    // The gateway reports the syntax error.
    return false;
  }
}

async function post(parameters, headers) {
  headers.set('content-type', 'application/json');
  const body = JSON.stringify(parameters);
  return (await fetch(endpoint, { method: 'POST', headers, body })).json();
}

function subscribe(parameters, headers) {
  const client = createClient({
    url: endpoint.replace(/^http/, 'ws'),
    connectionParams: { authorization: headers.get('authorization') ?? undefined },
    // A retry would start again from the first cursor, and show events twice or skip them.
    retryAttempts: 0,
  });
  return {
    subscribe({ next, error, complete }) {
      const fail = (failure) =>
        error(
          failure instanceof CloseEvent
            ? new Error(`The connection was closed: ${failure.reason || failure.code}`)
            : failure,
        );
      return { unsubscribe: client.subscribe(parameters, { next, complete, error: fail }) };
    },
  };
}

function fetcher(parameters, options) {
  const headers = new Headers(options?.headers);
  return isSubscription(parameters) ? subscribe(parameters, headers) : post(parameters, headers);
}

const defaultTabs = [overview, incidents, transitions, recheck, history].map((query) => ({
  query,
}));
createRoot(document.getElementById('graphiql')).render(
  createElement(GraphiQL, { fetcher, defaultTabs }),
);
