import { api, reply } from "../box/api";
import type { Window as MpvWindow } from "../box/schema";
import { el } from "../dom";
import { paint } from "../theatre/paint";
import { type Cutout, cutOut } from "./cutout";

const FRAME_GAP = 0.028; // seconds; the box's frames come at 60 a second, so every other one is drawn
const ASK_GAP = 0.5; // seconds between asking whether mpv has opened a window
const RENEW_WORDS = 2; // seconds; the box takes off a picture that is four seconds old

/** One of the pictures that mpv lays over its own. One is on its way at a time, and the rest are skipped. */
class Layer {
  isSending = false;
  sentAt = -Infinity;
  private readonly pen = el("canvas").getContext("2d", { willReadFrequently: true })!;

  constructor(private readonly name: "dancers" | "words") {}

  /** mpv cannot stretch an overlay, so this has the window's own pixels. */
  drawn({ width, height }: MpvWindow, draw: (pen: CanvasRenderingContext2D) => void): Cutout | undefined {
    const { pen } = this;
    if (pen.canvas.width !== width || pen.canvas.height !== height) Object.assign(pen.canvas, { width, height });
    pen.clearRect(0, 0, width, height);
    draw(pen);
    return cutOut(pen.getImageData(0, 0, width, height));
  }

  /** With no cutout, the picture is taken off. */
  async send(now: number, cutout?: Cutout): Promise<MpvWindow | null> {
    this.sentAt = now;
    this.isSending = true;
    const sending = api.POST("/api/mpv/overlay", {
      params: { query: { layer: this.name, ...cutout?.place } },
      headers: { "Content-Type": "application/octet-stream" },
      body: cutout?.pixels ?? new Uint8Array(),
      bodySerializer: (pixels) => pixels,
    });
    const answer = await reply(sending).catch(() => undefined);
    this.isSending = false;
    return answer?.window ?? null;
  }
}

/** A text that changes whenever the layer would be painted differently. */
function looksOf(layer: HTMLElement): string {
  const parts = [...layer.querySelectorAll<HTMLElement>("*")].map((part) => [part.className, part.hidden, part.dataset.side]);
  const images = [...layer.querySelectorAll("img")].map((image) => [image.src, image.complete]);
  return [layer.textContent, parts, images, document.fonts.status].join();
}

/** Sends mpv the dancers, and apart from them the words for the room, which seldom change and may span the screen. */
export class MpvOverlay {
  window: MpvWindow | null = null; // mpv has none while it shows no video
  private readonly dancers = new Layer("dancers");
  private readonly words = new Layer("words");
  private wordsSent = "";
  private wordsAreUp = false;

  /** `draw` draws the dancers on a screen of the window's size, and returns their canvas. */
  offerDancers(now: number, draw: () => HTMLCanvasElement | undefined): void {
    const { dancers, window } = this;
    if (dancers.isSending || now - dancers.sentAt < (window ? FRAME_GAP : ASK_GAP)) return;
    const canvas = window && draw();
    const cutout = canvas && dancers.drawn(window, (pen) => pen.drawImage(canvas, 0, 0, window.width, window.height));
    void dancers.send(now, cutout ?? undefined).then((latest) => (this.window = latest));
  }

  offerWords(now: number, layer: HTMLElement): void {
    const { words, window } = this;
    if (!window || words.isSending) return;
    const looks = [looksOf(layer), window.width, window.height].join();
    const needsRenewing = this.wordsAreUp && now - words.sentAt > RENEW_WORDS;
    if (looks === this.wordsSent && !needsRenewing) return;
    const cutout = words.drawn(window, (pen) => paint(pen, layer));
    this.wordsSent = looks;
    this.wordsAreUp = Boolean(cutout);
    void words.send(now, cutout);
  }
}
