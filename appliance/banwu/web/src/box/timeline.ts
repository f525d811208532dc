/** A song's dance in outline, and finding one's place in it. */
import type { Label, Style } from "./wire";

export interface Section {
  start: number;
  end: number;
  label: Label;
}

export interface Syllable {
  start: number;
  end: number;
  text: string;
}

export interface Timeline {
  duration: number;
  tempo: number;
  meter: string;
  style: Style;
  take: number;
  downbeats: number[];
  sections: Section[];
  moves: { dancer: number; move: string; start: number; end: number }[];
  lyrics: { syllables: Syllable[] }[];
}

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
