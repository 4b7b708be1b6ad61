import { inspect } from 'node:util';

const loading = import(`../workers/${process.argv[2]}.ts`);

process.on('message', async ({ id, name, args }: { id: number; name: string; args: unknown[] }) => {
  try {
    process.send?.({ id, value: await (await loading)[name](...args) });
  } catch (error) {
    process.send?.({ id, error: inspect(error) });
  }
});
