import { api, reply } from "../box/api";
import type { BackdropChoices, Settings } from "../box/schema";
import { el } from "../dom";
import { follow, keepListed } from "./live";
import { changeSettings } from "./saving";
import { slider } from "./slider";
import { card, check, chip, view } from "./widgets";
import { say } from "./words";

type Backdrop = Settings["backdrop"];
type Slider = keyof typeof RANGES;

const RANGES = { dancer_across: [0, 100], dancer_lift: [0, 80], dancer_size: [20, 100] };
const SEND_EVERY_MS = 300; // while a slider is dragged, so that the television follows the finger

/** What is behind the dancers, and where they stand over it. */
export function backdropCard(): HTMLElement {
  const change = (what: Partial<Settings>): void => changeSettings(element, what);
  const backdrops = el("div", { className: "chips" });
  const showBackdrops = view(backdrops, (available: Backdrop[]) =>
    available.map((backdrop) => chip("backdrop", backdrop, () => change({ backdrop }), say(`backdrop.${backdrop}`))),
  );

  const grabbers = el("div", { className: "chips" });
  const showGrabbers = view(grabbers, (names: string[]) =>
    names.map((grabber) => chip("grabber", grabber, () => change({ grabber, backdrop: "grabber" }), grabber)),
  );
  const grabberChoice = el("div", { className: "stack" }, el("small", {}, say("whichGrabber")), grabbers);

  const sliders = (Object.keys(RANGES) as Slider[]).map((name) =>
    placeSlider(name, (value) => change({ [name]: value })),
  );
  const placement = el(
    "div",
    { className: "stack" },
    ...sliders.map(({ element }) => element),
    el("small", {}, say("placementHint")),
  );

  let choices: BackdropChoices = { available: [], video_devices: [] };
  keepListed(async () => (choices = await reply(api.GET("/api/backdrops"))));

  follow(({ settings }) => {
    showBackdrops(choices.available);
    check(backdrops, settings.backdrop);
    showGrabbers(choices.video_devices);
    check(grabbers, settings.backdrop === "grabber" ? deviceCalled(settings.grabber, choices.video_devices) : "");
    grabberChoice.hidden = !choices.video_devices.length;
    placement.hidden = settings.backdrop === "stage";
    for (const each of sliders) each.show(settings);
  });
  const element = card("backdrop", backdrops, grabberChoice, placement);
  return element;
}

/** The setting may hold only a part of the name. */
function deviceCalled(part: string, names: string[]): string {
  return names.find((name) => name.toLowerCase().includes(part.trim().toLowerCase())) ?? "";
}

function placeSlider(name: Slider, send: (value: number) => void) {
  let sentAt = 0;
  function sendNowAndThen(value: number): void {
    if (performance.now() - sentAt < SEND_EVERY_MS) return;
    sentAt = performance.now();
    send(value);
  }
  const { element, show } = slider(say(name), RANGES[name], { moved: sendNowAndThen, released: send });
  return {
    element: el("label", {}, el("small", {}, say(name)), element),
    show: (settings: Settings) => show(settings[name]),
  };
}
