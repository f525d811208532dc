/** The guests' party: what they have chosen, which controls they get, and its end. */
import { api, reply } from "../box/api";
import type { PartyReport } from "../box/schema";
import { el, fill } from "../dom";
import { follow, keepListed } from "./live";
import { changes, changeSettings } from "./saving";
import { toggle, turn } from "./switch";
import { button, card } from "./widgets";
import { say, sayWith } from "./words";

type Control = PartyReport["chosen"][number];

const CONTROLS: readonly Control[] = ["dancing", "avatar", "dancers", "style", "take", "cheer", "birthday"];

/** It is hidden on a box that has no guests' page. */
export function guestsCard(): HTMLElement {
  let party: PartyReport | null = null;
  const summary = el("p");
  const switches = new Map(
    CONTROLS.map((control) => {
      const flip = (on: boolean) => changeSettings(element, { guest_controls: { [control]: on } });
      return [control, toggle("plain", flip, say(`control.${control}`))];
    }),
  );
  const end = button("party.end", async () => {
    if (!confirm(say("party.sure"))) return;
    await changes.save(element, async () => (party = await reply(api.POST("/api/party/end"))));
  });
  const offered = el("small", {}, say("party.offered"));
  const element: HTMLElement = card("party", summary, end, offered, ...switches.values());
  element.hidden = true;

  keepListed(async () => (party = await reply(api.GET("/api/party"))));
  follow(({ settings }) => {
    element.hidden = !party;
    if (party) fill(summary, progressOf(party), el("br"), el("small", { className: "note" }, choicesOf(party)));
    switches.forEach((each, control) => turn(each, settings.guest_controls[control]));
  });
  return element;
}

function progressOf({ url, has_begun, seconds_left }: PartyReport): string {
  if (!url) return say("party.unreachable");
  return has_begun ? sayWith("party.on", { minutes: Math.ceil(seconds_left / 60) }) : say("party.waiting");
}

/** The other cards show the venue's settings, so this is where an operator sees why the room differs from them. */
function choicesOf({ chosen, room }: PartyReport): string {
  const values: Partial<Record<Control, string | number>> = {
    dancing: say(room.dancing ? "party.switchedOn" : "party.switchedOff"),
    dancers: room.dancers,
  };
  const choices = chosen.map((control) => `${say(`control.${control}`)} ${values[control] ?? ""}`.trim());
  return choices.length ? sayWith("party.chosen", { choices: choices.join(" · ") }) : "";
}
