import { destination, pino, stdSerializers, stdTimeFunctions, type Logger } from 'pino';

export type { Logger };

export const LOG_LEVELS = ['debug', 'info', 'warn', 'error', 'silent'] as const;
export type LogLevel = (typeof LOG_LEVELS)[number];

/** JSON lines on stderr. Of an error only its type, message and stack are logged. */
export function createLogger(level: LogLevel): Logger {
  const stream = destination({ fd: 2, sync: true });
  // A full disk or a closed pipe under the log must not end the gateway.
  stream.on('error', () => {});
  return pino(
    {
      level,
      base: null,
      timestamp: stdTimeFunctions.isoTime,
      formatters: { level: (label) => ({ level: label }) },
      serializers: { err: serializeError },
    },
    stream,
  );
}

// Libraries hang requests and options on their errors, and those can hold credentials.
function serializeError(error: unknown): unknown {
  if (!(error instanceof Error)) return String(error);
  const { type, message, stack } = stdSerializers.err(error);
  return { type, message, stack };
}

export const silentLogger: Logger = pino({ level: 'silent' });
