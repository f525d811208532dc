import { el, repeat } from "../dom";
import { DancersPace } from "./dancers-pace";

const LOOK_EVERY = 1; // seconds
const MOST_STILL_LOOKS = 3; // with no new frame; some grabbers stop at a change of resolution until opened again
/** What cheap grabbers deliver at their best. The browser takes the nearest that the device has. */
const FORMAT = { width: 1920, height: 1080, frameRate: 30, resizeMode: "none" };

/**
 * An HDMI grabber's picture. The browser hands each frame straight to the screen, and no script touches it.
 * Its sound is passed on outside the browser.
 */
export class Grabber {
  readonly element = el("video", { autoplay: true, muted: true, playsInline: true, hidden: true });
  private readonly pace = new DancersPace();
  private track?: MediaStreamTrack;
  private counted = { total: 0, dropped: 0 };
  private stillLooks = 0;

  constructor(
    private name: string,
    private readonly changed: () => void,
  ) {
    this.element.onloadeddata = () => this.show(true);
    repeat(
      LOOK_EVERY,
      () => this.look(),
      () => this.show(false), // it is busy, forbidden or half unplugged, and the next look tries again
    );
  }

  get showing(): boolean {
    return !this.element.hidden;
  }

  /** Seconds that the dancers must leave between their frames, so that the picture loses none. */
  get dancersGap(): number {
    return this.pace.gap;
  }

  /** An empty name closes it. */
  choose(name: string): void {
    if (name === this.name) return;
    this.name = name;
    this.track?.stop();
    this.show(false);
  }

  private show(showing: boolean): void {
    this.element.hidden = !showing;
    this.changed();
  }

  private async look(): Promise<void> {
    if (this.track?.readyState === "live" && !this.hasStalled()) return;
    this.track?.stop();
    const { name } = this;
    const device = name ? await cameraCalled(name) : undefined;
    if (!device) return this.show(false);
    const stream = await navigator.mediaDevices.getUserMedia({
      video: { ...FORMAT, deviceId: { exact: device.deviceId } },
    });
    [this.track] = stream.getVideoTracks();
    if (name !== this.name) return this.track.stop();
    this.element.srcObject = stream;
    this.counted = { total: 0, dropped: 0 };
    this.stillLooks = 0;
  }

  private hasStalled(): boolean {
    if (document.hidden) return false; // a hidden tab counts no frames
    const { totalVideoFrames: total, droppedVideoFrames: dropped } = this.element.getVideoPlaybackQuality();
    this.pace.count(total - this.counted.total, dropped - this.counted.dropped);
    this.stillLooks = total === this.counted.total ? this.stillLooks + 1 : 0;
    this.counted = { total, dropped };
    return this.stillLooks >= MOST_STILL_LOOKS;
  }
}

/** The only camera with that in its name. Without the browser's permission cameras have no names, and none is opened. */
async function cameraCalled(name: string): Promise<MediaDeviceInfo | undefined> {
  const wanted = name.trim().toLowerCase();
  const devices = await navigator.mediaDevices.enumerateDevices();
  const fitting = devices.filter(({ kind, label }) => kind === "videoinput" && label.toLowerCase().includes(wanted));
  return fitting.length === 1 ? fitting[0] : undefined;
}
