import { el } from "../dom";

const PASSING_MS = 6000;

/** The demo's line of news. It says what is so now, and for a few seconds what has just gone wrong. */
export class JukeboxNote {
  readonly element = el("p", { className: "note", role: "status" });
  private standing = "";
  private passing = "";
  private timer = 0;

  /** It stays until it is replaced. */
  state(words: string): void {
    this.standing = words;
    this.show();
  }

  mention(words: string): void {
    this.passing = words;
    clearTimeout(this.timer);
    if (words) this.timer = window.setTimeout(() => this.mention(""), PASSING_MS);
    this.show();
  }

  private show(): void {
    this.element.textContent = [this.passing, this.standing].filter(Boolean).join("\n");
  }
}
