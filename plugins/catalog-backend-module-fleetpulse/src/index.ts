/**
 * Lists a Fleetpulse gateway's clusters in the Backstage catalog.
 *
 * @packageDocumentation
 */

export { catalogModuleFleetpulse as default } from './module';
