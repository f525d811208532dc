import type { Stage } from "../box/schema";
import { el } from "../dom";
import type { FromPicture, FromStage } from "./messages";

const SILENT_MS = 1500; // after this the stage may have crashed, and a crashed frame is painted grey
const NO_STAGE_MS = 5000; // a page that has loaded and says nothing for this long is the browser's error page
const DEAD_MS = 30_000;

/** The stage, which is seen only while it is sure not to hide the picture. It is loaded again if it fails. */
export class StageFrame {
  readonly element = el("iframe", { className: "unseen", title: "伴舞 banwu", allow: "autoplay" });
  private readonly address: string;
  private heardAt = -Infinity; // until the page that is now in the frame has answered
  private reloadAt = 0;
  private transparent = false;

  constructor(box: URL, options: URLSearchParams, heard: (stage?: Stage) => void) {
    options.set("framed", "");
    this.address = `${box.origin}/?${options}`;
    this.element.onload = () => {
      if (!Number.isFinite(this.heardAt)) this.reloadAt = performance.now() + NO_STAGE_MS;
    };
    addEventListener("message", ({ source, origin, data }: MessageEvent<FromStage>) => {
      if (source !== this.element.contentWindow || origin !== box.origin) return;
      this.heardAt = performance.now();
      this.reloadAt = this.heardAt + DEAD_MS;
      this.transparent = data.transparent;
      heard(data.stage);
    });
  }

  private get answers(): boolean {
    return performance.now() - this.heardAt < SILENT_MS;
  }

  arrange(overPicture: boolean): void {
    const seen = overPicture ? this.answers && this.transparent : Number.isFinite(this.heardAt);
    this.element.classList.toggle("unseen", !seen);
  }

  ask(message: FromPicture): void {
    if (performance.now() > this.reloadAt) {
      this.reloadAt = performance.now() + DEAD_MS;
      this.heardAt = -Infinity;
      this.element.src = this.address;
    }
    this.element.contentWindow?.postMessage(message, "*"); // it holds no secret, and an error page has no origin
  }
}
