import type { InputStatus } from "../box/schema";
import { el } from "../dom";
import { follow } from "./live";
import { card } from "./widgets";
import { say } from "./words";

const METER = { min: -60, low: -45, optimum: -20, high: -6, max: 0 }; // dB below full scale
const SIGNS = ["silent", "clipping", "humming"] as const;

/** What the box hears on its cable. The card is hidden on a box that does not listen. */
export function soundInput(): HTMLElement {
  const meter = el("meter", { ...METER, "aria-label": say("level") });
  const facts = el("small");
  const element = card("soundInput", meter, facts);
  element.hidden = true;

  follow(({ status: { listening } }) => {
    element.hidden = !listening;
    if (!listening) return;
    meter.value = listening.level_db ?? METER.min;
    facts.textContent = [listening.input, ...describe(listening)].join(" · ");
  });
  return element;
}

function describe(listening: InputStatus): string[] {
  if (typeof listening.level_db !== "number") return [say("notConnected")];
  const signs = SIGNS.filter((sign) => listening[sign]).map(say);
  return [`${listening.level_db.toFixed(0)} dB`, ...signs, say(`ear.${listening.mode ?? "idle"}`)];
}
