import { parseEntityRef, RELATION_OWNED_BY, type Entity } from '@backstage/catalog-model';
import { targetOf, type FleetView, type WorkloadTarget } from 'backstage-plugin-fleetpulse-common';
import { compileSelector } from './selector';

export type Incident = FleetView['incidents']['nodes'][number];

interface Service {
  entity: Entity;
  target: WorkloadTarget;
  matches: ReturnType<typeof compileSelector>;
}

/** Leads from the fleet back to the catalog, by the same annotations that lead the other way. */
export class CatalogIndex {
  private readonly clusters = new Map<string, Entity>();
  private readonly services: Service[] = [];

  constructor(entities: readonly Entity[]) {
    for (const entity of entities) {
      const target = targetOf(entity);
      if (target?.type === 'cluster') this.clusters.set(target.clusterName, entity);
      else if (target) {
        this.services.push({ entity, target, matches: compileSelector(target.labelSelector) });
      }
    }
  }

  cluster(name: string): Entity | undefined {
    return this.clusters.get(name);
  }

  /** The entities whose workloads are in the incident. */
  private servicesIn(incident: Incident): Entity[] {
    const workloads = incident.subjects.nodes.flatMap((subject) =>
      subject.__typename === 'Workload'
        ? [{ ...subject, labels: new Map(subject.labels.map(({ key, value }) => [key, value])) }]
        : [],
    );
    return this.services
      .filter(({ target, matches }) =>
        workloads.some(
          ({ clusterName, namespace, labels }) =>
            (target.clusterName ?? clusterName) === clusterName &&
            (target.namespace ?? namespace) === namespace &&
            matches(labels),
        ),
      )
      .map(({ entity }) => entity);
  }

  /** The entities to tell about the incident: its services, led by its clusters if they are at fault. */
  entitiesIn(incident: Incident): Entity[] {
    const services = this.servicesIn(incident);
    if (['SERVICE', 'IMAGE'].includes(incident.kind)) return services;
    return [...incident.clusterNames.flatMap((name) => this.cluster(name) ?? []), ...services];
  }
}

export function ownersOf(entities: readonly Entity[]) {
  const refs = entities
    .flatMap((entity) => entity.relations ?? [])
    .filter(({ type }) => type === RELATION_OWNED_BY)
    .map(({ targetRef }) => targetRef);
  return [...new Set(refs)].map((ref) => parseEntityRef(ref));
}
