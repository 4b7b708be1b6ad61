/**
 * A failure that its reader can act on. The code is stable, and the message names the cause and
 * the place, so both may be shown to a client or on a terminal. Any other error is a fault of ours.
 */
export class FleetpulseError extends Error {
  override readonly name: string = 'FleetpulseError';
  readonly code: string;

  constructor(code: string, message: string, options?: ErrorOptions) {
    super(message, options);
    this.code = code;
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
