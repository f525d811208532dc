/**
 * Another machine's picture, with the stage in a frame over it.
 *
 * This page never calls the box and never reloads, so the picture outlives both the box and the stage. The kiosk opens
 * it from the disk, and says in the address where the box is and which grabber it named last.
 */
import "./picture.css";
import type { Stage } from "../box/schema";
import { Grabber } from "./grabber";
import { PiKaraoke } from "./pikaraoke";
import { StageFrame } from "./stage-frame";

const ASK_EVERY_MS = 250;

const query = new URLSearchParams(location.search);
// A link from another site must not be able to name a camera.
const fromKiosk = new URLSearchParams(location.protocol === "file:" ? location.hash.slice(1) : "");
const box = new URL(fromKiosk.get("box") ?? location.origin);
const grabber = new Grabber(fromKiosk.get("grabber") ?? "", arrange);
const pikaraoke = new PiKaraoke(box.hostname);
const stage = new StageFrame(box, query, follow);

function follow(settings?: Stage): void {
  if (settings) {
    grabber.choose(settings.grabber);
    pikaraoke.choose(settings.pikaraoke);
  }
  arrange();
}

function arrange(): void {
  stage.arrange(grabber.showing || pikaraoke.showing);
  stage.element.classList.toggle("click-through", pikaraoke.showing); // its screen may ask for a click
}

document.body.append(grabber.element, pikaraoke.element, stage.element);
setInterval(() => {
  arrange();
  stage.ask({ showing: grabber.showing || pikaraoke.showing, frameGap: grabber.showing ? grabber.dancersGap : 0 });
}, ASK_EVERY_MS);
