/** On a hub: the rooms that wait to be admitted, and the way back for rooms whose hub has lost its identity. */
import "./admission.css";
import { api, reply } from "../../box/api";
import type { Waiting, WaitingRoom } from "../../box/schema";
import { el } from "../../dom";
import { every, followWith } from "../live";
import { changes } from "../saving";
import { buttonSaying, cardHeaded, reasonFor, tell, view } from "../widgets";
import { words } from "./words";

const LIST_SECONDS = 2;
const KINDS = ["returning", "new", "revoked"] as const;

type Kind = (typeof KINDS)[number];

/** It is hidden on a box that admits no rooms. */
export function waitingCard(): HTMLElement {
  const trouble = el("p", { className: "problem", hidden: true });
  const noneWaiting = el("p", {}, words("noneWaiting"));
  const groups = el("div", { className: "stack" });
  const id = el("span", { className: "admission-code" });
  const recovery = recoveryForm();
  const identity = el("p", {}, el("small", {}, words("hubId")), el("br"), id);
  const element = cardHeaded(words("heading"), trouble, noneWaiting, recovery.element, groups, identity);
  element.classList.add("admission");
  element.hidden = true;

  const showRooms = view(groups, (rooms: WaitingRoom[]) =>
    KINDS.map((kind) => group(kind, rooms.filter((room) => room.kind === kind), admit)),
  );

  function show(waiting: Waiting | null): void {
    element.hidden = !waiting;
    trouble.hidden = true;
    if (!waiting) return;
    if (id.textContent !== waiting.hub_id) id.textContent = waiting.hub_id; // or a selection would be lost
    groups.hidden = waiting.rooms.length === 0;
    noneWaiting.hidden = waiting.rooms.length + waiting.lost > 0;
    recovery.show(waiting.lost);
    showRooms(waiting.rooms);
  }

  /** Only the rooms that the operator has seen are named, and never one that has just begun to wait. */
  async function admit(rooms: WaitingRoom[]): Promise<void> {
    const body = { codes: rooms.map((room) => room.code) };
    await changes.save(element, async () => show(await reply(api.POST("/api/admission", { body }))));
  }

  followWith(
    ({ status }) => (status.is_hub ? every(LIST_SECONDS) : null),
    async () => show(await reply(api.GET("/api/admission"))),
    (error) => Object.assign(trouble, { textContent: reasonFor(error), hidden: false }),
  );
  return element;
}

function group(kind: Kind, rooms: WaitingRoom[], admit: (rooms: WaitingRoom[]) => Promise<void>): HTMLElement | null {
  if (rooms.length === 0) return null;
  const count = rooms.length;
  async function admitAll(): Promise<void> {
    if (kind === "returning" || confirm(words("new.sure", { count }))) await admit(rooms);
  }
  const row = (room: WaitingRoom) =>
    el(
      "li",
      { className: "row" },
      el("p", {}, room.name, el("small", {}, room.address)),
      el("span", { className: "admission-code" }, room.code),
      buttonSaying(words("admit"), () => admit([room])),
    );
  const offersAll = count > 1 && kind !== "revoked";
  return el(
    "section",
    { className: "stack", "aria-label": words(kind) },
    el("h3", {}, words(kind)),
    el("small", {}, words(`${kind}.hint`)),
    offersAll && buttonSaying(words("admitAll", { count }), admitAll, kind === "returning" ? "primary" : ""),
    el("ul", { className: "devices stack" }, ...rooms.map(row)),
  );
}

function recoveryForm(): { element: HTMLElement; show: (lost: number) => void } {
  const heading = el("h3");
  const field = el("input", {
    type: "text",
    className: "admission-code",
    placeholder: "XXXX-XXXX-XXXX-XXXX",
    autocomplete: "off",
    spellcheck: false,
    maxLength: 64,
    "aria-label": words("recoveryCode"),
  });
  async function send(): Promise<void> {
    const { rooms } = await reply(api.POST("/api/admission/recovery", { body: { code: field.value } }));
    field.value = "";
    tell(words("recovering", { count: rooms }));
  }
  const recover = buttonSaying(words("recover"), send, "primary");
  field.onkeydown = (event) => {
    if (event.key === "Enter") recover.click();
  };
  const element = el("section", { className: "stack" }, heading, el("small", {}, words("lost.hint")), field, recover);
  function show(lost: number): void {
    element.hidden = lost === 0;
    heading.textContent = words("lost", { count: lost });
  }
  return { element, show };
}
