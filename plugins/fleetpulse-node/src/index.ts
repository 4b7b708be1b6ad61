/**
 * The Fleetpulse gateway client, for Backstage backend plugins and modules.
 *
 * @packageDocumentation
 */

export { GatewayClient } from './GatewayClient';
export * from './operations';
