import { Color, MathUtils } from "three";
import type { Lights } from "../box/wire";

const PULSE_DECAY = 4.5; // a second
const COLOUR_EASE = 2.2; // a second
const CALMEST_FLASH = 0.4; // of its full strength, in a section with no energy
const LONG_AGO = 10; // seconds, by when a flash has died away
const DRIFT_SECONDS = 120; // for one turn at a speed of 1

/** Eases towards the lights that the box publishes. Its public fields are the set's shader uniforms. */
export class Lighting {
  readonly night = { value: new Color() };
  readonly first = { value: new Color() };
  readonly second = { value: new Color() };
  readonly energy = { value: 0 };
  readonly pulse = { value: 0 }; // leaps at a flash, and dies away
  readonly age = { value: LONG_AGO }; // seconds since it leapt
  readonly drift = { value: 0 }; // turns of all that turns slowly, from 0 to 1
  private lastPulse: number | null = null;
  private begun = false;
  private readonly target = new Color();

  update(lights: Lights, seconds: number): void {
    this.easeColours(lights, seconds);
    this.flash(lights, seconds);
    const speed = 0.5 + lights.punch * this.energy.value;
    this.drift.value = (this.drift.value + (seconds * speed) / DRIFT_SECONDS) % 1;
  }

  private easeColours({ background, primary, secondary, energy }: Lights, seconds: number): void {
    const share = this.begun ? 1 - Math.exp(-COLOUR_EASE * seconds) : 1;
    this.begun = true;
    this.night.value.lerp(this.target.set(background).convertLinearToSRGB(), share);
    this.first.value.lerp(this.target.set(primary).convertLinearToSRGB(), share);
    this.second.value.lerp(this.target.set(secondary).convertLinearToSRGB(), share);
    this.energy.value = MathUtils.lerp(this.energy.value, energy, share);
  }

  private flash({ pulse, punch, shortest_gap }: Lights, seconds: number): void {
    this.age.value += seconds;
    const isDue = pulse !== null && pulse !== this.lastPulse;
    // Only the page knows when it last flashed: a preview can be scrubbed, and messages can come in a burst.
    const isSafe = this.age.value >= shortest_gap;
    if (isDue && isSafe) this.age.value = 0;
    this.lastPulse = pulse;
    this.pulse.value = Math.exp(-PULSE_DECAY * this.age.value) * punch * MathUtils.lerp(CALMEST_FLASH, 1, this.energy.value);
  }
}
