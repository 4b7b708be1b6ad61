import { NO_METER, type Meter } from '../model/meter.ts';
import { silentLogger, type Logger } from '../runtime/logger.ts';
import { Catalog } from './discovery/catalog.ts';
import type { KubeClient, KubeCluster } from './types.ts';
import { createWatchPool } from './watch/pool.ts';

export interface ClusterOptions {
  logger?: Logger;
  meter?: Meter;
}

/** Closing the cluster closes the client. */
export function openCluster(client: KubeClient, options: ClusterOptions = {}): KubeCluster {
  const { logger = silentLogger, meter = NO_METER } = options;
  const pool = createWatchPool(client, { logger, meter });
  const catalog = new Catalog(client, pool, logger);
  return {
    client,
    catalog,
    watches: {
      ...pool,
      retryNow() {
        pool.retryNow();
        catalog.retryNow();
      },
    },
    close() {
      catalog.close();
      pool.close();
      client.close();
    },
  };
}
