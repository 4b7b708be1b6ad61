/** Hive Gateway. Fleetpulse applies each caller's own grants, so it gets the caller's token. */
export const gatewayConfig = {
  propagateHeaders: {
    fromClientToSubgraphs({ request, context, subgraphName }) {
      if (subgraphName !== 'fleetpulse') return {};
      const overWebSocket = context?.connectionParams?.authorization;
      return { authorization: overWebSocket ?? request.headers.get('authorization') };
    },
  },
};
