import type { Span, Timeline } from "../box/schema";
import { indexAt, sectionAt } from "../box/timeline";
import { el, fill, minutes } from "../dom";
import { say } from "./words";

const GENERATED_MOVES_HASH = /-[0-9a-f]{6}$/;

/** A song's sections and the lead's moves along a line, with a needle at the present. */
export class Strip {
  private readonly lanes = el("div", { className: "lanes", "aria-hidden": "true" });
  private readonly needle = el("i", { className: "needle" });
  private readonly doing = el("span");
  private readonly clock = el("span");
  readonly element = el(
    "div",
    { className: "strip", hidden: true },
    el("div", { className: "track" }, this.lanes, this.needle),
    el("small", {}, this.doing, this.clock),
  );
  private timeline: Timeline | null = null;
  private moves: Span[] = [];

  follow(timeline: Timeline | null): void {
    this.timeline = timeline;
    this.element.hidden = !timeline;
    if (!timeline) return;
    this.moves = timeline.moves.filter((move) => move.dancer === 0);
    const percent = (time: number) => Math.min(100, (100 * time) / timeline.duration); // a bow may outlast the song
    const span = (start: number, end: number) => `left:${percent(start)}%;width:${percent(end) - percent(start)}%`;
    const names = [...new Set(this.moves.map(({ move }) => move))];
    fill(
      this.lanes,
      ...timeline.sections.map(({ start, end, label }) =>
        el(
          "span",
          { className: `section ${label}`, title: say(label), style: span(start, end) },
          el("b", {}, say(label)),
        ),
      ),
      // A move keeps its hue, so that a chorus is seen to return.
      ...this.moves.map(({ start, end, move }) =>
        el("span", { className: "move", title: move, style: `${span(start, end)};--hue:${names.indexOf(move) * 47}` }),
      ),
    );
  }

  point(time: number): void {
    if (!this.timeline) return;
    const { duration } = this.timeline;
    const move = this.moves[indexAt(this.moves, time, ({ start }) => start)] as Span | undefined;
    this.needle.style.left = `${Math.min(100, (100 * time) / duration)}%`;
    const name = move?.move.replace(GENERATED_MOVES_HASH, "");
    this.doing.textContent = [say(sectionAt(this.timeline, time).label), name && `${say("move")} ${name}`]
      .filter(Boolean)
      .join(" · ");
    this.clock.textContent = `${minutes(time)} / ${minutes(duration)}`;
  }
}

export function summary({ style, tempo, meter }: Timeline): string {
  return [say(style), tempo && `${Math.round(tempo)} ${say("bpm")}`, meter].filter(Boolean).join(" · ");
}
