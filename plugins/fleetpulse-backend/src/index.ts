/**
 * The Backstage backend of Fleetpulse.
 *
 * @packageDocumentation
 */

export { fleetpulsePlugin as default } from './plugin';
