/** Choosing the styles for some rooms, or for all. Nothing is sent until the operator applies them. */
import { api } from "../../box/api";
import type { ListedRoom } from "../../box/schema";
import { STYLES } from "../../box/terms";
import { el } from "../../dom";
import { asHistoryStep } from "../navigation";
import { isOn, toggle, turn } from "../switch";
import { button, tell } from "../widgets";
import { say, sayWith } from "../words";
import { type Act, listInWords } from "./room-row";

const MOST_NAMES = 12; // of the chosen rooms, that are spelt out

/** `applied` is called once a change has been saved. */
export function stylesDialog(act: Act, applied: () => void) {
  let rooms: string[] | "all" = [];
  const switches = new Map(
    STYLES.map((style) => {
      const element: HTMLElement = toggle(`style ${style}`, (on) => turn(element, on), say(style));
      return [style, element];
    }),
  );

  async function save(send: Parameters<Act>[1]): Promise<void> {
    if (!(await act(card, send))) return;
    step.leave();
    applied();
  }
  async function apply(): Promise<void> {
    const styles = STYLES.filter((style) => isOn(switches.get(style)!));
    if (!styles.length) return tell(say("lastStyle"));
    await save(() => api.POST("/api/rooms/styles", { body: { rooms, styles } }));
  }
  const followVenue = button("rooms.venuesStyles", () =>
    save(() => api.POST("/api/rooms/follow-venue", { body: { rooms, settings: ["styles"] } })),
  );

  const forWhom = el("p");
  const grid = el("div", { className: "styles" }, ...switches.values());
  const card = el("div", { className: "card" }, forWhom, grid, button("rooms.apply", apply, "primary"), followVenue);
  const close = button("close", () => step.leave());
  const header = el("header", { className: "row" }, el("h2", {}, say("styles")), close);
  const element = el("dialog", { "aria-label": say("styles") }, header, card);
  const step = asHistoryStep(element, () => true);

  return {
    element,
    /** It starts from `styles`. */
    open(chosen: ListedRoom[] | "all", styles: string[]): void {
      rooms = chosen === "all" ? chosen : chosen.map(({ id }) => id);
      forWhom.textContent = chosen === "all" ? say("rooms.forAll") : sayWith("rooms.forChosen", namesOf(chosen));
      followVenue.hidden = chosen === "all";
      switches.forEach((each, style) => turn(each, styles.includes(style)));
      step.open();
    },
  };
}

function namesOf(rooms: ListedRoom[]): { names: string } {
  const names = listInWords(rooms.slice(0, MOST_NAMES).map(({ name }) => name));
  return { names: rooms.length > MOST_NAMES ? `${names}… (${sayWith("rooms.count", { count: rooms.length })})` : names };
}
