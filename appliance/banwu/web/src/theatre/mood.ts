import { Color, MathUtils } from "three";
import { sectionAt, type Timeline } from "../box/timeline";
import type { Label, Moment, Style } from "../box/wire";

// The night sky, and the two colours of the lights.
const PALETTES: Record<Style | "idle", string[]> = {
  idle: ["#170e48", "#b455ff", "#2f9dff"],
  lyrical: ["#0a1450", "#2f86ff", "#a585ff"],
  energetic: ["#1a0950", "#ff35b8", "#1fb8ff"],
  tender: ["#2a0c4a", "#ff66a8", "#ffa27a"],
  rock: ["#110a3c", "#5a48ff", "#ff7a1a"],
  rap: ["#081238", "#10dcb0", "#9a45ff"],
};
const ENERGIES: Record<Label, number> = {
  intro: 0.3,
  verse: 0.45,
  chorus: 1,
  bridge: 0.55,
  interlude: 0.7,
  outro: 0.35,
};
const IDLE_ENERGY = 0.25;
const PUNCH: Record<Style, number> = { lyrical: 0.4, energetic: 1, tender: 0.35, rock: 1, rap: 0.9 };
const FASTEST_TEMPO = 160; // beats a minute; above it the lights take every other beat
const SHORTEST_GAP = 0.345; // seconds between pulses, whatever the beats do: more than three a second can cause fits
const PULSE_DECAY = 4.5; // a second
const COLOUR_EASE = 2.2;

/** What the lights are doing. Its fields are the set's shader uniforms. */
export class Mood {
  readonly night = { value: new Color() };
  readonly first = { value: new Color() };
  readonly second = { value: new Color() };
  readonly energy = { value: IDLE_ENERGY };
  readonly pulse = { value: 0 }; // leaps on a beat, and dies away
  readonly age = { value: 10 }; // seconds since it leapt
  readonly drift = { value: 0 }; // turns of all that turns slowly, from 0 to 1
  private count: number | null = null;
  private begun = false;
  private readonly target = new Color();

  update({ time, beat }: Moment, timeline: Timeline | null, seconds: number): void {
    const song = time === null ? null : timeline;
    const label = song && sectionAt(song, time!).label;
    const [night, ...lights] = PALETTES[song?.style ?? "idle"];
    const [first, second] = label === "chorus" || !label ? lights : lights.reverse();
    const ease = this.begun ? 1 - Math.exp(-COLOUR_EASE * seconds) : 1;
    this.begun = true;
    this.night.value.lerp(this.target.set(night).convertLinearToSRGB(), ease);
    this.first.value.lerp(this.target.set(first).convertLinearToSRGB(), ease);
    this.second.value.lerp(this.target.set(second).convertLinearToSRGB(), ease);
    this.energy.value = MathUtils.lerp(this.energy.value, label ? ENERGIES[label] : IDLE_ENERGY, ease);

    const punch = song ? PUNCH[song.style] : 0;
    const count = song && beat !== null ? Math.floor(beat / (song.tempo > FASTEST_TEMPO ? 2 : 1)) : null;
    this.age.value += seconds;
    if (count !== null && count !== this.count && this.age.value >= SHORTEST_GAP) this.age.value = 0;
    this.count = count;
    this.pulse.value = Math.exp(-PULSE_DECAY * this.age.value) * punch * (0.4 + 0.6 * this.energy.value);
    this.drift.value = (this.drift.value + (seconds * (0.5 + punch * this.energy.value)) / 120) % 1;
  }
}
