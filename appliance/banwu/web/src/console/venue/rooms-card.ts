/** The hub's rooms, the worst first. */
import "./rooms.css";
import { api, reply } from "../../box/api";
import type { ListedRoom, RoomList } from "../../box/schema";
import { el } from "../../dom";
import { every, followWith } from "../live";
import { changes } from "../saving";
import { button, card, isInSight, reasonFor } from "../widgets";
import { type Phrase, say, sayWith } from "../words";
import { type Act, roomRow } from "./room-row";
import { stylesDialog } from "./styles-dialog";

const SECONDS_IN_SIGHT = 2; // between two readings of the list
const SECONDS_OUT_OF_SIGHT = 20; // only the tab's alarm shows it then
const ROWS_AT_A_TIME = 50; // a phone lays out no more until it is asked to

/** `showAlarm` is told whether any room needs an operator. */
export function roomsCard(showAlarm: (isAlarming: boolean) => void): HTMLElement {
  let known: RoomList = { rooms: [], styles: [] };
  let changesSaved = 0;
  let mostRows = ROWS_AT_A_TIME;
  let rows = new Map<string, ReturnType<typeof roomRow>>();
  const chosen = new Set<string>();

  const act: Act = (place, send) =>
    changes.save(place, async () => {
      known = await reply(send());
      changesSaved++;
      draw();
    });
  const dialog = stylesDialog(act, () => choose(known.rooms, false));

  const tally = el("p", { role: "status" });
  const trouble = el("p", { className: "problem", hidden: true });
  const ofAll = button("rooms.stylesOfAll", () => dialog.open("all", known.styles));
  const search = el("input", { type: "search", placeholder: say("rooms.find"), oninput: () => draw() });
  search.setAttribute("aria-label", say("rooms.find"));
  const chooseFound = button("rooms.chooseFound", () => choose(found(), true));
  const noneFound = el("small", {}, say("rooms.noneFound"));
  const list = el("ul", { className: "rooms" });
  const more = button("rooms.more", () => {
    mostRows += ROWS_AT_A_TIME;
    draw();
  });
  const chosenCount = el("p");
  const chosenBar = el(
    "div",
    { className: "row chosen-rooms" },
    chosenCount,
    button("rooms.chooseNone", () => choose(known.rooms, false)),
    button("rooms.stylesOfChosen", () => dialog.open(chosenRooms(), chosenRooms()[0].wanted_styles), "primary"),
  );
  const tools = el("div", { className: "rooms-tools" }, ofAll, search, chooseFound);
  const element = card("rooms", trouble, tally, tools, noneFound, list, more, chosenBar, dialog.element);

  function chosenRooms(): ListedRoom[] {
    return known.rooms.filter(({ id }) => chosen.has(id));
  }

  function found(): ListedRoom[] {
    const comparable = (text: string) => text.normalize("NFKC").trim().toLowerCase();
    return known.rooms.filter(({ name }) => comparable(name).includes(comparable(search.value)));
  }

  function choose(rooms: ListedRoom[], isChosen: boolean): void {
    for (const { id } of rooms) {
      if (isChosen) chosen.add(id);
      else chosen.delete(id);
    }
    draw();
  }

  function draw(): void {
    const matching = found();
    drawRows(matching.slice(0, mostRows));
    tally.textContent = tallyOf(known.rooms);
    tools.hidden = !known.rooms.length;
    chooseFound.hidden = !search.value || !matching.length;
    noneFound.hidden = !search.value || matching.length > 0;
    more.hidden = matching.length <= mostRows;
    chosenBar.hidden = !chosenRooms().length;
    chosenCount.textContent = sayWith("rooms.chosen", { count: chosenRooms().length });
  }

  /** A room keeps its row, so that one which is unfolded or has the focus stays so. */
  function drawRows(rooms: ListedRoom[]): void {
    const rowOf = (room: ListedRoom) => rows.get(room.id) ?? roomRow(act, (isChosen) => choose([room], isChosen));
    rows = new Map(rooms.map((room) => [room.id, rowOf(room)]));
    for (const room of rooms) rows.get(room.id)!.show(room, chosen.has(room.id));
    const wanted = [...rows.values()].map((row) => row.element);
    const isInOrder = wanted.length === list.children.length && wanted.every((row, at) => row === list.children[at]);
    if (!isInOrder) list.replaceChildren(...wanted);
  }

  async function load(): Promise<void> {
    const savedBefore = changesSaved;
    const fresh = await reply(api.GET("/api/rooms"));
    if (changesSaved === savedBefore) known = fresh;
    trouble.hidden = true;
    showAlarm(known.rooms.some((room) => room.is_silent || room.problems.length));
    draw();
  }

  const period = () => (isInSight(element) ? SECONDS_IN_SIGHT : SECONDS_OUT_OF_SIGHT);
  followWith(
    ({ status }) => (status.is_hub ? [period(), every(period())] : null),
    load,
    (error) => Object.assign(trouble, { textContent: reasonFor(error), hidden: false }),
  );
  tools.hidden = noneFound.hidden = more.hidden = chosenBar.hidden = true;
  return element;
}

function tallyOf(rooms: ListedRoom[]): string {
  if (!rooms.length) return say("rooms.none");
  const counts: [Phrase, number][] = [
    ["rooms.silent", rooms.filter((room) => room.is_silent).length],
    ["rooms.troubled", rooms.filter((room) => !room.is_silent && room.problems.length).length],
    ["rooms.pending", rooms.filter((room) => room.is_pending).length],
  ];
  const notable = counts.filter(([, count]) => count).map(([phrase, count]) => sayWith(phrase, { count }));
  if (!notable.length) notable.push(say("rooms.well"));
  return [sayWith("rooms.count", { count: rooms.length }), ...notable].join(" · ");
}
