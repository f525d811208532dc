/** The words that songs and dances share. */
import type { Section, Timeline } from "./schema";

export type Style = Timeline["style"];
export type Label = Section["label"];

export const STYLES: readonly Style[] = ["lyrical", "energetic", "tender", "rock", "rap"];
export const LABELS: readonly Label[] = ["intro", "verse", "chorus", "bridge", "interlude", "outro"];
