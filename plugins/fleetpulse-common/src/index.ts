/**
 * Permissions, annotations and types that the Fleetpulse plugins share.
 *
 * @packageDocumentation
 */

export * from './annotations';
export * from './permissions';
export * from './views';
export type * from './generated';
