/** The settings that an operator changes during an evening. */
import { type Style, STYLES } from "../box/terms";
import { el } from "../dom";
import { MOST_DANCERS } from "../theatre/looks";
import { avatarPicker } from "./avatar-picker";
import { backdropCard } from "./backdrop-card";
import { guestsCard } from "./guests-card";
import { follow } from "./live";
import { changeSettings } from "./saving";
import { isOn, toggle, turn } from "./switch";
import { syncCard } from "./sync-card";
import { card, check, chip, tell } from "./widgets";
import { say, sayWith } from "./words";

export function controls(): HTMLElement[] {
  return [dancingSwitch(), guestsCard(), stylesCard(), dancersCard(), avatarPicker(), backdropCard(), syncCard()];
}

function dancingSwitch(): HTMLElement {
  const element: HTMLElement = toggle("master", (dancing) => changeSettings(element, { dancing }), say("danceSwitch"));
  element.setAttribute("aria-label", say("danceSwitch"));
  follow(({ settings }) => turn(element, settings.dancing));
  return element;
}

function stylesCard(): HTMLElement {
  const switches = new Map(
    STYLES.map((style) => [style, toggle(`style ${style}`, (on) => switchStyle(style, on), say(style))]),
  );
  const forced = el("small", { className: "note" });
  const element = card("styles", el("div", { className: "styles" }, ...switches.values()), forced);
  function switchStyle(style: Style, on: boolean): void {
    const isLastOn = [...switches.values()].filter(isOn).length === 1;
    if (!on && isLastOn) return tell(say("lastStyle"));
    changeSettings(element, { styles: { [style]: on } });
  }
  follow(({ settings }) => {
    switches.forEach((each, style) => turn(each, settings.styles[style]));
    forced.textContent = settings.style === "auto" ? "" : sayWith("styleForced", { style: say(settings.style) });
  });
  return element;
}

function dancersCard(): HTMLElement {
  const counts = Array.from({ length: MOST_DANCERS }, (_, index) => index + 1);
  const chips = counts.map((dancers) =>
    chip("dancers", String(dancers), () => changeSettings(element, { dancers }), String(dancers)),
  );
  const element: HTMLElement = card("dancers", el("div", { className: "chips counts" }, ...chips));
  follow(({ settings }) => check(element, String(settings.dancers)));
  return element;
}
