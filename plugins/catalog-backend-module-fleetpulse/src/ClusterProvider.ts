import type { LoggerService, SchedulerServiceTaskRunner } from '@backstage/backend-plugin-api';
import { toError } from '@backstage/errors';
import type { EntityProvider, EntityProviderConnection } from '@backstage/plugin-catalog-node';
import { clusterList, type GatewayClient } from 'backstage-plugin-fleetpulse-node';
import { clusterEntity, type ListedCluster, type Ownership } from './clusterEntity';

const NAME = 'fleetpulse';

interface Options {
  gateway: Pick<GatewayClient, 'request'>;
  logger: LoggerService;
  ownership: Ownership;
  taskRunner: SchedulerServiceTaskRunner;
}

/** Removes an entity only when a whole, working gateway no longer lists its cluster. */
export class ClusterProvider implements EntityProvider {
  constructor(private readonly options: Options) {}

  getProviderName(): string {
    return NAME;
  }

  async connect(connection: EntityProviderConnection): Promise<void> {
    const { logger, taskRunner } = this.options;
    await taskRunner.run({
      id: `${NAME}:refresh`,
      fn: async (signal) => {
        try {
          await this.refresh(connection, signal);
        } catch (error) {
          logger.warn('Listing Fleetpulse clusters failed, so their entities stay as they are', {
            reason: toError(error).message,
          });
        }
      },
    });
  }

  private async refresh(connection: EntityProviderConnection, signal: AbortSignal): Promise<void> {
    const { clusters, complete } = await this.list(signal);
    const entities = clusters.map((cluster) => ({
      locationKey: NAME,
      entity: clusterEntity(cluster, this.options.ownership),
    }));
    // A gateway that has just started on an empty store lists nothing, which proves no removal.
    await connection.applyMutation(
      complete && entities.length > 0
        ? { type: 'full', entities }
        : { type: 'delta', added: entities, removed: [] },
    );
  }

  private async list(signal: AbortSignal) {
    const clusters: ListedCluster[] = [];
    let complete = true;
    let after: string | null = null;
    for (;;) {
      signal.throwIfAborted();
      const page = await this.page(after);
      const { storeAvailable, regions } = page.fleetGateway;
      complete &&= storeAvailable && regions.every((region) => region.connected);
      clusters.push(...page.clusters.nodes);
      if (!page.clusters.pageInfo.hasNextPage) return { clusters, complete };
      after = page.clusters.pageInfo.endCursor;
    }
  }

  private page(after: string | null) {
    return this.options.gateway.request(clusterList, { after });
  }
}
