import { once } from 'node:events';
import { expect, it } from 'vitest';
import { Receiver } from 'ws';
import { textFrame } from '../../src/server/text-frame.ts';

it.each([2, 125, 126, 65_535, 65_536])(
  'frames %i bytes so that ws reads them back',
  async (bytes) => {
    const parts = ['é', 'x'.repeat(bytes - 2)];
    const receiver = new Receiver();
    const received = once(receiver, 'message');

    receiver.write(textFrame(parts.map((part) => Buffer.from(part))));

    const [data, isBinary] = await received;
    expect([String(data), isBinary]).toEqual([parts.join(''), false]);
  },
);
