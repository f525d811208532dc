import { api, reply } from "../box/api";
import type { Window as MpvWindow } from "../box/schema";
import { el } from "../dom";

const FRAME_GAP = 0.028; // seconds; the box's frames come at 60 a second, so every other one is drawn
const ASK_GAP = 0.5; // seconds between asking whether mpv has opened a window

/** Rows of premultiplied BGRA pixels, and where they go. */
interface Cutout {
  pixels: Uint8Array<ArrayBuffer>;
  place: { left: number; top: number; width: number };
}

/** Sends pictures of the dancers for mpv to lay over its own. One is on its way at a time, and the rest are skipped. */
export class MpvOverlay {
  window: MpvWindow | null = null; // mpv has none while it shows no video
  private readonly pen = el("canvas").getContext("2d", { willReadFrequently: true })!;
  private sending = false;
  private sentAt = -Infinity;

  /** `draw` draws the dancers on a screen of the window's size, and returns their canvas. */
  offer(now: number, draw: () => HTMLCanvasElement | undefined): void {
    if (this.sending || now - this.sentAt < (this.window ? FRAME_GAP : ASK_GAP)) return;
    this.sentAt = now;
    const drawn = this.window && draw();
    const cutout = this.window && drawn ? cutOut(this.copy(drawn, this.window)) : undefined;
    this.sending = true;
    void send(cutout)
      .catch(() => null)
      .then((window) => {
        this.window = window;
        this.sending = false;
      });
  }

  /** mpv cannot stretch an overlay, so this has the window's own pixels. */
  private copy(drawn: HTMLCanvasElement, window: MpvWindow): { image: ImageData; left: number; top: number } {
    const screen = drawn.closest(".theatre")!.getBoundingClientRect();
    const part = drawn.getBoundingClientRect();
    const scale = window.width / screen.width;
    const [left, top, width, height] = [part.left - screen.left, part.top - screen.top, part.width, part.height].map(
      (length) => Math.max(0, Math.round(length * scale)),
    );
    const { pen } = this;
    if (pen.canvas.width !== width || pen.canvas.height !== height) Object.assign(pen.canvas, { width, height });
    pen.globalCompositeOperation = "copy";
    pen.drawImage(drawn, 0, 0, width, height);
    return { image: pen.getImageData(0, 0, width, height), left, top };
  }
}

/** The smallest rectangle that holds all that is not transparent. */
function cutOut({ image, left, top }: { image: ImageData; left: number; top: number }): Cutout | undefined {
  const { data, width, height } = image;
  let [first, last, highest, lowest] = [width, -1, height, -1];
  for (let row = 0; row < height; row++) {
    for (let column = 0, alpha = 4 * row * width + 3; column < width; column++, alpha += 4) {
      if (!data[alpha]) continue;
      first = Math.min(first, column);
      last = Math.max(last, column);
      highest = Math.min(highest, row);
      lowest = row;
    }
  }
  if (last < 0) return undefined;

  const pixels = new Uint8Array(4 * (last - first + 1) * (lowest - highest + 1));
  for (let row = highest, to = 0; row <= lowest; row++) {
    for (let column = first; column <= last; column++, to += 4) {
      const from = 4 * (row * width + column);
      const opacity = data[from + 3] / 255;
      pixels[to] = data[from + 2] * opacity;
      pixels[to + 1] = data[from + 1] * opacity;
      pixels[to + 2] = data[from] * opacity;
      pixels[to + 3] = data[from + 3];
    }
  }
  return { pixels, place: { left: left + first, top: top + highest, width: last - first + 1 } };
}

async function send(cutout?: Cutout): Promise<MpvWindow | null> {
  const sending = api.POST("/api/mpv/overlay", {
    params: { query: cutout?.place },
    headers: { "Content-Type": "application/octet-stream" },
    body: cutout?.pixels ?? new Uint8Array(),
    bodySerializer: (pixels) => pixels,
  });
  return (await reply(sending)).window;
}
