/** Makes the map one tab stop, within which the arrow keys, Home and End move. */
export function moveFocusByArrow(event: KeyboardEvent): void {
  const { currentTarget: map, target: tile } = event;
  if (!(map instanceof HTMLElement && tile instanceof HTMLElement)) return;
  if (event.altKey || event.metaKey || event.ctrlKey) return;
  const tiles = [...map.querySelectorAll<HTMLElement>('.tile')];
  const index = tiles.indexOf(tile);
  const moves: Partial<Record<string, () => HTMLElement | undefined>> = {
    ArrowLeft: () => tiles[index - 1],
    ArrowRight: () => tiles[index + 1],
    ArrowUp: () => nearestInNextRow(tile, tiles.slice(0, index).toReversed()),
    ArrowDown: () => nearestInNextRow(tile, tiles.slice(index + 1)),
    Home: () => tiles[0],
    End: () => tiles.at(-1),
  };
  const move = moves[event.key];
  if (!move) return;
  event.preventDefault();
  move()?.focus();
}

/** `others` lead away from the tile, in the direction of travel. */
function nearestInNextRow(tile: HTMLElement, others: HTMLElement[]): HTMLElement | undefined {
  const rowTop = others.find(({ offsetTop }) => offsetTop !== tile.offsetTop)?.offsetTop;
  const distance = ({ offsetLeft }: HTMLElement) => Math.abs(offsetLeft - tile.offsetLeft);
  return others
    .filter(({ offsetTop }) => offsetTop === rowTop)
    .toSorted((a, b) => distance(a) - distance(b))[0];
}
