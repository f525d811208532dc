import { MathUtils } from "three";
import type { Syllable, Timeline } from "../box/schema";
import { indexAt } from "../box/timeline";
import { el } from "../dom";

export const CAPTION_SHARE = 0.17; // of the screen's height
const FACE = '"Noto Sans SC Variable", sans-serif';
const LEAD_IN = 4; // seconds that a line shows before it is sung
const LINGER = 0.6;
const [SUNG, UNSUNG, COMING, EDGE] = ["#ffd75e", "#ffffff", "#d9cff7", "#1b0f3a"];

// A Chinese font's curly apostrophe is a whole character wide, and would split an English word.
const textOf = (syllables: Syllable[]) =>
  syllables
    .map((syllable) => syllable.text)
    .join("")
    .replace(/[‘’]/g, "'");

/** The line being sung, wiped as it is sung, and the next one. They are drawn, so that a video can copy them. */
export class Captions {
  readonly canvas = el("canvas", {
    className: "captions",
    role: "img",
    style: `position:absolute;left:0;bottom:0;width:100%;height:${CAPTION_SHARE * 100}%`,
  });
  private readonly pen = this.canvas.getContext("2d")!;
  private lines: Syllable[][] = [];
  private drawn = "";

  get any(): boolean {
    return this.lines.length > 0;
  }

  /** Resolves once the font's slices for these words have loaded. */
  async follow(timeline: Timeline | null): Promise<void> {
    this.lines = timeline?.lyrics.map((line) => line.syllables).filter((syllables) => syllables.length) ?? [];
    await document.fonts.load(`800 16px ${FACE}`, this.lines.map(textOf).join(""));
    this.drawn = "";
  }

  resize(width: number, height: number): void {
    Object.assign(this.canvas, { width, height: Math.round(height * CAPTION_SHARE) });
    this.drawn = "";
  }

  draw(time: number | null): void {
    const [line, next] = time === null ? [] : this.linesAt(time);
    const sung = line && time !== null ? this.lettersSung(line, time) : 0;
    const text = line ? textOf(line) : "";
    const look = [text, sung, next?.[0].start].join();
    if (look === this.drawn) return;
    this.drawn = look;
    this.canvas.setAttribute("aria-label", text);

    const { pen } = this;
    const { width, height } = this.canvas;
    pen.clearRect(0, 0, width, height);
    if (next) this.write(textOf(next), 0.21, 0.86, COMING);
    if (!line) return;
    const left = this.write(text, 0.4, 0.5, UNSUNG);
    const [before, after] = [Math.floor(sung), Math.ceil(sung)].map(
      (end) => pen.measureText([...text].slice(0, end).join("")).width,
    );
    pen.save();
    pen.beginPath();
    pen.rect(0, 0, left + MathUtils.lerp(before, after, sung % 1), height);
    pen.clip();
    pen.fillStyle = SUNG;
    pen.fillText(text, left, height * 0.5);
    pen.restore();
  }

  private linesAt(time: number): (Syllable[] | undefined)[] {
    const end = (line: Syllable[]) => line[line.length - 1].end;
    let index = indexAt(this.lines, time, (line) => line[0].start);
    if (index < 0 || time > end(this.lines[index]) + LINGER) index += 1;
    const [line, next] = this.lines.slice(index, index + 2) as (Syllable[] | undefined)[];
    if (!line || line[0].start - time > LEAD_IN) return [];
    return [line, next && next[0].start - end(line) < LEAD_IN ? next : undefined];
  }

  private lettersSung(line: Syllable[], time: number): number {
    const share = ({ start, end }: Syllable) =>
      time >= end ? 1 : Math.max(0, MathUtils.inverseLerp(start, end, time));
    return line.reduce((sum, syllable) => sum + [...syllable.text].length * share(syllable), 0);
  }

  /** Write a centred line, shrunk to fit, with its size and baseline in shares of the strip. Returns its left edge. */
  private write(text: string, share: number, baseline: number, colour: string): number {
    const { pen } = this;
    const { width, height } = this.canvas;
    pen.font = `800 ${height * share}px ${FACE}`;
    const size = Math.min(
      height * share,
      width * share * 0.18,
      (height * share * width * 0.94) / pen.measureText(text).width,
    );
    Object.assign(pen, {
      font: `800 ${size}px ${FACE}`,
      lineJoin: "round",
      lineWidth: size / 5,
      strokeStyle: EDGE,
      fillStyle: colour,
    });
    const left = (width - pen.measureText(text).width) / 2;
    pen.strokeText(text, left, height * baseline);
    pen.fillText(text, left, height * baseline);
    return left;
  }
}
