const RATES = [Infinity, 20, 10, 5, 2]; // the dancers' frames a second, from unhindered to all but stopped
const BEARABLE_LOSS = 0.05; // of the picture's frames; clocks that differ lose one now and then
const FIRST_PATIENCE = 5; // sound counts before the dancers may try the next rate up
const MOST_PATIENCE = 120;

/** Takes frames from the dancers for as long as the picture loses its own. */
export class DancersPace {
  private step = 0;
  private soundCounts = 0;
  private patience = FIRST_PATIENCE;
  private justRaised = false;

  /** Seconds between the dancers' frames. */
  get gap(): number {
    return 1 / RATES[this.step];
  }

  /** Count the picture's frames of about a second, and those of them that were not shown. */
  count(frames: number, dropped: number): void {
    if (dropped > BEARABLE_LOSS * frames) {
      if (this.justRaised) this.patience = Math.min(2 * this.patience, MOST_PATIENCE); // so that it does not see-saw
      this.step = Math.min(this.step + 1, RATES.length - 1);
      this.soundCounts = 0;
      this.justRaised = false;
      return;
    }
    this.soundCounts += 1;
    if (this.soundCounts < this.patience) return;
    if (this.justRaised) this.patience = FIRST_PATIENCE; // the last try has held
    this.justRaised = this.step > 0;
    this.step = Math.max(this.step - 1, 0);
    this.soundCounts = 0;
  }
}
