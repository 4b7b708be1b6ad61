import type { Page } from '../../fleet/fleet.ts';
import type { PageInfo, Resolvers } from '../generated/resolvers.ts';

function edges<Node>(page: Page<Node>): { cursor: string; node: Node }[] {
  return page.nodes.map((node, index) => ({ cursor: page.cursorAt(index), node }));
}

function pageInfo(page: Page<unknown>): PageInfo {
  const count = page.nodes.length;
  return {
    hasNextPage: page.hasNextPage,
    hasPreviousPage: page.hasPreviousPage,
    startCursor: count === 0 ? null : page.cursorAt(0),
    endCursor: count === 0 ? null : page.cursorAt(count - 1),
  };
}

export const pageResolvers = {
  ClusterConnection: { edges, pageInfo },
  AddonConnection: { edges, pageInfo },
  ManagedResourceConnection: { edges, pageInfo },
  HealthScopeConnection: { edges, pageInfo },
  WorkloadConnection: { edges, pageInfo },
  HealthSubjectConnection: { edges, pageInfo },
  IncidentConnection: { edges, pageInfo },
  HealthMemberConnection: { edges, pageInfo },
  HealthTransitionConnection: { edges, pageInfo: (page) => page },
} satisfies Resolvers;
