import { el, repeat } from "../dom";

const LOOK_EVERY = 2; // seconds
const PATIENCE_MS = 10_000; // for an answer; a look that never ended would be the last
const LOOPBACK = /^(localhost|127\.[\d.]+|\[::1\])$/;

/** PiKaraoke's own screen, which plays its songs. It is seen for as long as PiKaraoke answers. */
export class PiKaraoke {
  readonly element = el("iframe", { title: "PiKaraoke", allow: "autoplay", hidden: true });
  private address = "";
  private loaded = false;

  constructor(private readonly boxHost: string) {
    repeat(
      LOOK_EVERY,
      () => this.look(),
      () => (this.element.hidden = true),
    );
  }

  get showing(): boolean {
    return !this.element.hidden;
  }

  /** Takes the address as the box knows it. An empty one closes the screen. */
  choose(address: string): void {
    if (address === this.address) return;
    this.address = address;
    this.loaded = false;
    this.element.hidden = true;
    this.element.src = "about:blank";
  }

  private async look(): Promise<void> {
    const { address } = this;
    if (!address) return;
    const asking = new AbortController();
    setTimeout(() => asking.abort(), PATIENCE_MS);
    await fetch(this.route("now_playing"), { mode: "no-cors", cache: "no-store", signal: asking.signal });
    if (address !== this.address) return;
    if (!this.loaded) this.element.src = this.route("splash"); // only once: it reconnects by itself
    this.loaded = true;
    this.element.hidden = false;
  }

  private route(name: string): string {
    const url = new URL(name, this.address.replace(/\/*$/, "/"));
    const meansTheBox = LOOPBACK.test(url.hostname) && !LOOPBACK.test(this.boxHost);
    if (meansTheBox) url.hostname = this.boxHost;
    return url.href;
  }
}
