/** The guests on the television: the codes that let them in, their taps, and their celebrations. */
import { NAMES } from "../box/names";
import type { GuestCodes, Placement } from "../box/schema";
import type { State, Tap } from "../box/wire";
import { el, fill, repeat } from "../dom";
import "./guests.css";

type Words = readonly [zh: string, en: string];

const ASK_EVERY = 1; // seconds between looks at the codes, which change with each party
const CONFETTI = 72; // pieces
const GREETINGS: Record<NonNullable<State["celebration"]>, Words> = {
  cheer: ["唱得好", "Bravo!"],
  birthday: ["生日快乐", "Happy birthday!"],
};

export class Guests {
  private readonly codes = el("div", { className: "codes" });
  private readonly taps = el("div", { className: "taps", role: "status" });
  private readonly celebration = el("div", { className: "celebration" });
  readonly element = el("div", { className: "guests" }, this.codes, this.celebration, this.taps);
  private readonly drawn = new Map<Element, string>();
  private isIdling = false;

  /** Until this is called, no code is shown. */
  followCodes(ask: () => Promise<GuestCodes | null>): void {
    repeat(
      ASK_EVERY,
      () => this.fetchCodes(ask),
      () => this.showCodes(null),
    );
  }

  /** With no placement the dancers have the middle of the full stage. */
  keepClearOf(placement?: Placement): void {
    const otherSide = placement && (placement.across < 50 ? "right" : "left");
    this.element.dataset.side = otherSide ?? "both";
  }

  /** With no state the box is away, and its next start will have another code. */
  show(state?: State): void {
    this.isIdling = state?.mode === "idle" || state?.mode === "paused";
    if (!this.isIdling) this.showCodes(null);
    const taps = state?.taps ?? [];
    this.draw(this.taps, taps, () => taps.map((tap) => line(wordsFor(tap))));
    const occasion = state?.celebration;
    this.draw(this.celebration, occasion, () => (occasion ? [line(GREETINGS[occasion]), ...confetti()] : []));
  }

  private async fetchCodes(ask: () => Promise<GuestCodes | null>): Promise<void> {
    if (!this.isIdling) return;
    const codes = await ask();
    if (this.isIdling) this.showCodes(codes);
  }

  private showCodes(codes: GuestCodes | null): void {
    this.draw(this.codes, codes, () => {
      if (!codes) return [];
      const remote = figure(codes.qr, ["扫码遥控伴舞", "Scan for the remote"]);
      return codes.wifi ? [figure(codes.wifi.qr, ["先用相机连 Wi-Fi", "Join the Wi-Fi first"], codes.wifi.name), remote] : [remote];
    });
  }

  /** A state comes with every beat, and most change nothing here. */
  private draw(parent: Element, data: unknown, children: () => HTMLElement[]): void {
    const key = JSON.stringify(data ?? null);
    if (this.drawn.get(parent) === key) return;
    this.drawn.set(parent, key);
    fill(parent, ...children());
  }
}

function wordsFor({ control, value }: Tap): Words {
  if (control === "dancing") return value ? ["伴舞已打开", "Dancing on"] : ["伴舞已关闭", "Dancing off"];
  const [zh, en] = NAMES[`control.${control}`];
  if (typeof value === "number") return [`${zh} ${value}`, `${en}: ${value}`];
  const names: Record<string, Words | undefined> = { ...NAMES, auto: ["自动", "Automatic"] };
  const name = names[String(value)];
  return name ? [`${zh}：${name[0]}`, `${en}: ${name[1]}`] : [zh, en];
}

function line([zh, en]: Words): HTMLElement {
  return el("p", {}, zh, el("small", { lang: "en" }, en));
}

function figure(qr: string, words: Words, name?: string): HTMLElement {
  return el("figure", {}, el("img", { src: qr, alt: words[1] }), el("figcaption", {}, line(words), name));
}

function confetti(): HTMLElement[] {
  return Array.from({ length: CONFETTI }, (_, piece) => {
    const [hue, lag, weight] = [360 * Math.random(), Math.random(), Math.random()];
    return el("i", { style: `--across: ${piece / CONFETTI}; --hue: ${hue}; --lag: ${lag}; --weight: ${weight}` });
  });
}
