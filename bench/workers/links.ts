import { startLink, type Link } from '../../test/support/link.ts';

const links: Link[] = [];

/** Opens a link to each port, and gives their URLs. */
export async function start(ports: number[]): Promise<string[]> {
  for (const port of ports) links.push(await startLink({ port }));
  return links.map(({ url }) => url);
}

export async function set(mode: 'pass' | 'hang' | 'refuse', indexes: number[]): Promise<void> {
  await Promise.all(indexes.map((index) => links[index][mode]()));
}
