const REASONS = {
  400: 'BadRequest',
  401: 'Unauthorized',
  404: 'NotFound',
  405: 'MethodNotAllowed',
  410: 'Expired',
  500: 'InternalError',
};

/** A refusal, which the client gets as a Kubernetes Status. */
export class StatusError extends Error {
  readonly code: keyof typeof REASONS;

  constructor(code: keyof typeof REASONS, message: string) {
    super(message);
    this.code = code;
  }

  toJSON(): object {
    const { code, message } = this;
    const head = { kind: 'Status', apiVersion: 'v1', metadata: {}, status: 'Failure' };
    return { ...head, message, reason: REASONS[code], code };
  }
}
