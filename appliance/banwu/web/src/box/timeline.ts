/** Finding one's place in a song's timeline. */
import type { Section, Timeline } from "./schema";

/** The index of the last item that starts at or before `time`, or -1. */
export function indexAt<Item>(items: readonly Item[], time: number, start: (item: Item) => number): number {
  let [low, high] = [0, items.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (start(items[middle]) <= time) low = middle + 1;
    else high = middle;
  }
  return low - 1;
}

export function sectionAt({ sections }: Timeline, time: number): Section {
  const index = indexAt(sections, time, (section) => section.start);
  return sections[Math.max(0, index)];
}
