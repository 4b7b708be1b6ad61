/**
 * Live Kubernetes fleet health from Fleetpulse. The default export is the plugin for the new
 * frontend system. The components need no registration, and serve older apps.
 *
 * @packageDocumentation
 */

export { fleetpulsePlugin as default } from './plugin';
export { EntityFleetpulseCard, EntityFleetpulseContent, FleetpulsePage } from './lazy';
export { isFleetpulseAvailable } from 'backstage-plugin-fleetpulse-common';
