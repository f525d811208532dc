import type { Placement, Timeline } from "../box/schema";
import type { Moment, Skeleton } from "../box/wire";
import type { Area } from "../theatre/director";
import { type Staging, Theatre } from "../theatre/theatre";
import { areaFor, dancersThatFit } from "./placement";

/** The full stage and the dancers alone. Each is built when it is first wanted, and one of them is on the screen. */
export class Scenes {
  current: Theatre;
  private full?: Theatre;
  private alone?: Theatre;
  private readonly area: Area = { left: 0, right: 1, top: 0, bottom: 1 };
  private placement?: Placement;
  private timeline: Timeline | null = null;
  private avatar = "";

  constructor(
    readonly skeleton: Skeleton,
    private readonly screen: HTMLElement,
    private readonly staging: Omit<Staging, "overlay">,
    placement?: Placement,
  ) {
    this.current = this.show(placement);
  }

  /** With a placement the dancers stand alone, on a screen that may have another `size` than the page's. */
  show(placement?: Placement, size?: { width: number; height: number } | null): Theatre {
    const wanted = placement ? (this.alone ??= this.build(this.area)) : (this.full ??= this.build());
    for (const theatre of this.built) theatre.element.hidden = theatre !== wanted;
    wanted.element.style.width = size ? `${size.width / devicePixelRatio}px` : "";
    wanted.element.style.height = size ? `${size.height / devicePixelRatio}px` : "";
    this.placement = placement;
    this.current = wanted;
    if (placement) Object.assign(this.area, areaFor(placement, this.aspect));
    Object.assign(window, { theatre: wanted }); // for a technician's console, tests and benchmarks
    return wanted;
  }

  chooseAvatar(avatar: string): void {
    this.avatar = avatar;
    for (const theatre of this.built) theatre.cast.choose(avatar);
  }

  async follow(timeline: Timeline | null): Promise<void> {
    this.timeline = timeline;
    await Promise.all(this.built.map((theatre) => theatre.follow(timeline)));
  }

  draw(moment: Moment, quality: number): void {
    const all = moment.dancers.length;
    const count = this.placement ? dancersThatFit(all, this.area, this.aspect) : all;
    this.current.quality = quality;
    this.current.draw({ ...moment, dancers: moment.dancers.slice(0, count) });
  }

  private get built(): Theatre[] {
    return [this.full, this.alone].flatMap((theatre) => theatre ?? []);
  }

  private get aspect(): number {
    const { clientWidth, clientHeight } = this.current.element;
    return Math.max(clientWidth, 1) / Math.max(clientHeight, 1);
  }

  private build(overlay?: Area): Theatre {
    const theatre = new Theatre(this.skeleton, { ...this.staging, overlay });
    theatre.cast.choose(this.avatar);
    void theatre.follow(this.timeline).catch(() => undefined); // a font that does not load leaves the system's
    this.screen.append(theatre.element);
    return theatre;
  }
}
