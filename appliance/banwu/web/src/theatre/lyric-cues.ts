/** Which lines of lyrics are on the screen at a time of the song, and how far each has been sung. */
import { MathUtils } from "three";
import type { LyricLine, Syllable } from "../box/schema";

const LEAD_IN = 4; // seconds that a line shows before it is sung; a longer silence is a break
const LINGER = 0.6; // seconds that it stays afterwards
const OVERLAP = 0.25; // seconds; lines that share less than this merely follow each other closely
const COUNT_IN = 3; // dots, of which one goes out each second
const MOST_AT_ONCE = 3; // lines

export interface Cue {
  text: string;
  singer: LyricLine["singer"];
  syllables: Syllable[];
  start: number;
  end: number;
  followsBreak: boolean;
}

export interface Showing {
  current: Cue[]; // being sung, or about to be
  coming?: Cue;
  dots: number;
}

/** In the order of their starts. */
export function cuesOf(lines: LyricLine[]): Cue[] {
  const sung = lines.filter(({ syllables }) => syllables.length);
  let silentFrom = COUNT_IN - LEAD_IN; // the first line is counted in wherever there is time for it
  return sung
    .sort((one, other) => one.syllables[0].start - other.syllables[0].start)
    .map(({ syllables, singer }) => {
      const [start, end] = [syllables[0].start, syllables[syllables.length - 1].end];
      const followsBreak = start - silentFrom >= LEAD_IN;
      silentFrom = Math.max(silentFrom, end);
      // A Chinese font's curly apostrophe is a whole character wide, and would split an English word.
      const text = syllables.map((syllable) => syllable.text.replace(/[‘’]/g, "'")).join("");
      return { text, singer, syllables, start, end, followsBreak };
    });
}

function overlap(earlier: Cue, later: Cue): boolean {
  return earlier.end - later.start > OVERLAP;
}

export function showingAt(cues: Cue[], time: number): Showing {
  const begun = cues.filter(({ start, end }) => start <= time && time <= end + LINGER);
  const ahead = cues.filter(({ start }) => start > time);
  const isRelieved = (cue: Cue) => begun.some((later) => later.start > cue.start && !overlap(cue, later));
  const current = begun.filter((cue) => !isRelieved(cue)).slice(-MOST_AT_ONCE);
  if (!current.length && ahead.length && ahead[0].start - time <= LEAD_IN) current.push(ahead.shift()!);
  if (!current.length) return { current, dots: 0 };

  // The second voice of a duet takes its place early, so that it does not jump when it comes in.
  const joinsIn = (cue: Cue) => current.some((earlier) => overlap(earlier, cue));
  if (current.length === 1 && ahead.length && joinsIn(ahead[0])) current.push(ahead.shift()!);
  const [first] = current;
  const comesSoon = current.length === 1 && ahead.length > 0 && !ahead[0].followsBreak;
  const dots = first.followsBreak ? MathUtils.clamp(Math.ceil(first.start - time), 0, COUNT_IN) : 0;
  return { current, coming: comesSoon ? ahead[0] : undefined, dots };
}

/** With the share of the one that is being sung. */
export function lettersSung({ syllables }: Cue, time: number): number {
  const share = ({ start, end }: Syllable) => (time >= end ? 1 : Math.max(0, MathUtils.inverseLerp(start, end, time)));
  return syllables.reduce((sum, syllable) => sum + [...syllable.text].length * share(syllable), 0);
}
