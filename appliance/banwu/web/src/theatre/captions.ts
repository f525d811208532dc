import { MathUtils } from "three";
import type { Timeline } from "../box/schema";
import { el } from "../dom";
import { breakLine } from "./line-breaks";
import { type Cue, cuesOf, lettersSung, type Showing, showingAt } from "./lyric-cues";

export const CAPTION_SHARE = 0.17; // of the screen's height, which the dancers keep out of; long lines rise above it
const FACE = '"Noto Sans SC Variable", sans-serif';
const [FULL_SIZE, LEAST_SIZE] = [0.068, 0.041]; // of the screen's height; a character's ink is then over 3.5% of it
const FULL_SIZE_UPRIGHT = 0.08; // of the screen's width, where that is less
const MOST_SHRINKING = 0.75; // of the full size; a line that would have to be smaller is wrapped instead
const ROW_WIDTH = 0.94; // of the screen's width
const [ROW_HEIGHT, BASELINE] = [1.25, 1]; // of the letters' size, the second from the top of the row
const BOTTOM_MARGIN = 0.012; // of the screen's height
const MOST_ROWS = 4; // of one line; a longer one is shown that many at a time
const [EDGE, COMING] = ["#1b0f3a", "#d9cff7"];
/** Before and after the wipe. As in a KTV, a man's lines are blue, a woman's are pink, and those for both are green. */
const BLUE = { unsung: "#cfeaff", sung: "#38b0ff" };
const PINK = { unsung: "#ffd9e8", sung: "#ff5c9d" };
const COLOURS: Record<Cue["singer"], typeof BLUE> = {
  "": { unsung: "#ffffff", sung: "#ffd75e" },
  male: BLUE,
  female: PINK,
  both: { unsung: "#d6ffdc", sung: "#45e872" },
  1: BLUE,
  2: PINK,
};

/** A row of a line, as it lies on the screen. */
interface Row {
  cue: Cue;
  text: string;
  lettersBefore: number;
  size: number; // pixels, as are the rest
  left: number;
  top: number; // from the bottom of the screen, and so negative
  wiped: number; // up to here
}

/** The lines being sung, wiped as they are sung, and the next one. They are drawn, so that a video can copy them. */
export class Captions {
  readonly canvas = el("canvas", {
    className: "captions",
    role: "img",
    style: "position:absolute;left:0;bottom:0;width:100%",
  });
  private readonly pen = this.canvas.getContext("2d")!;
  private screen = { width: 1, height: 1 };
  private cues: Cue[] = [];
  private rows: Row[] = [];
  private drawn?: { look: string; time: number };

  get any(): boolean {
    return this.cues.length > 0;
  }

  /** Resolves once the font's slices for these words have loaded. */
  async follow(timeline: Timeline | null): Promise<void> {
    this.cues = cuesOf(timeline?.lyrics ?? []);
    this.drawn = undefined;
    await document.fonts.load(`800 16px ${FACE}`, this.cues.map((cue) => cue.text).join(""));
    this.drawn = undefined;
  }

  /** The size of the whole screen. */
  resize(width: number, height: number): void {
    this.screen = { width, height };
    this.drawn = undefined;
  }

  /** While the same words show, only the newly sung sliver of them is painted. */
  draw(songTime: number | null): void {
    const time = songTime ?? 0;
    const showing = showingAt(songTime === null ? [] : this.cues, time);
    const starts = [...showing.current, showing.coming].map((cue) => cue?.start);
    const look = [starts, showing.dots].join();
    if (look !== this.drawn?.look || time < this.drawn.time || this.isPastLastRow(time)) this.write(showing, time);
    this.drawn = { look, time };
    for (const row of this.rows) this.wipe(row, time);
  }

  private get fullSize(): number {
    const { width, height } = this.screen;
    return Math.max(Math.min(FULL_SIZE * height, FULL_SIZE_UPRIGHT * width), this.leastSize);
  }

  private get leastSize(): number {
    return LEAST_SIZE * this.screen.height;
  }

  /** Whether the singing has gone on to rows of a very long line that are not on the screen. */
  private isPastLastRow(time: number): boolean {
    return this.rows.some(({ cue, text, lettersBefore }, index) => {
      const isCutShort = this.rows[index + 1]?.cue !== cue && lettersBefore + [...text].length < [...cue.text].length;
      return isCutShort && lettersSung(cue, time) >= lettersBefore + [...text].length;
    });
  }

  private write({ current, coming, dots }: Showing, time: number): void {
    const { canvas, screen } = this;
    const comingRows = coming ? this.rowsOf(coming, this.leastSize, time) : [];
    this.rows = current.flatMap((cue) => this.rowsOf(cue, this.fullSize, time));
    let top = -BOTTOM_MARGIN * screen.height;
    if (!coming && current.length === 1) top -= ROW_HEIGHT * this.leastSize; // a line stands where it always does
    for (const row of [...this.rows, ...comingRows].reverse()) row.top = top -= ROW_HEIGHT * row.size;

    const roomForDots = this.fullSize;
    const height = Math.ceil(Math.min(roomForDots - top, screen.height));
    Object.assign(canvas, { width: screen.width, height }); // which also clears it
    canvas.style.height = `${(100 * height) / screen.height}%`;
    canvas.setAttribute("aria-label", current.map((cue) => cue.text).join("\n"));
    this.pen.translate(0, height);
    for (const row of this.rows) this.writeRow(row, COLOURS[row.cue.singer].unsung);
    for (const row of comingRows) this.writeRow(row, row.cue.singer ? COLOURS[row.cue.singer].unsung : COMING);
    if (dots) this.countIn(this.rows[0], dots);
  }

  /** A line shrinks a little to stay on one row. Otherwise it is wrapped, at the smaller size. */
  private rowsOf(cue: Cue, largest: number, time: number): Row[] {
    const room = ROW_WIDTH * this.screen.width;
    const smallest = Math.max(MOST_SHRINKING * largest, this.leastSize);
    const fitting = Math.floor((largest * room) / this.measure(cue.text, largest));
    const size = MathUtils.clamp(fitting, smallest, largest);
    let letters = 0;
    const rows = breakLine(cue.text, room, (text) => this.measure(text, size)).map((text) => {
      const left = (this.screen.width - this.measure(text.trimEnd(), size)) / 2;
      const lettersBefore = letters;
      letters += [...text].length;
      return { cue, text, lettersBefore, size, left, top: 0, wiped: Math.floor(left) };
    });
    const sung = lettersSung(cue, time);
    const reached = rows.filter((row) => row.lettersBefore <= sung).length - 1;
    const first = reached - (reached % MOST_ROWS);
    return rows.slice(first, first + MOST_ROWS);
  }

  private measure(text: string, size: number): number {
    this.choosePen(size);
    return this.pen.measureText(text).width;
  }

  private choosePen(size: number, fillStyle = EDGE): void {
    const font = `800 ${size}px ${FACE}`;
    Object.assign(this.pen, { font, fillStyle, strokeStyle: EDGE, lineJoin: "round", lineWidth: size / 5 });
  }

  private writeRow({ text, size, left, top }: Row, colour: string): void {
    this.choosePen(size, colour);
    this.pen.strokeText(text, left, top + BASELINE * size);
    this.pen.fillText(text, left, top + BASELINE * size);
  }

  private wipe(row: Row, time: number): void {
    const { pen } = this;
    const { cue, text, size, left, top, wiped } = row;
    const letters = [...text];
    const sung = MathUtils.clamp(lettersSung(cue, time) - row.lettersBefore, 0, letters.length);
    const widthOf = (count: number) => this.measure(letters.slice(0, count).join(""), size);
    const edge = Math.ceil(left + MathUtils.lerp(widthOf(Math.floor(sung)), widthOf(Math.ceil(sung)), sung % 1));
    if (!sung || edge <= wiped) return;
    row.wiped = edge;
    pen.save();
    pen.beginPath();
    pen.rect(wiped, -this.canvas.height, edge - wiped, this.canvas.height);
    pen.clip();
    pen.fillStyle = COLOURS[cue.singer].sung;
    pen.fillText(text, left, top + BASELINE * size);
    pen.restore();
  }

  /** Dots above the start of a row. */
  private countIn({ cue, size, left, top }: Row, dots: number): void {
    const { pen } = this;
    const radius = size / 4;
    this.choosePen(size, COLOURS[cue.singer].sung);
    for (let dot = 0; dot < dots; dot++) {
      pen.beginPath();
      pen.arc(left + radius * (1.5 + 3.2 * dot), top - 1.5 * radius, radius, 0, 2 * Math.PI);
      pen.stroke();
      pen.fill();
    }
  }
}
