/** The Venue tab, which only a hub has. The list of rooms comes last, since it may be long. */
import { waitingCard } from "../admission/waiting-card";
import { rolloutCard } from "../rollout/rollout-card";
import { roomsCard } from "./rooms-card";

/** `showAlarm` is told whether the tab should show its alarm. */
export function venueCards(showAlarm: (isAlarming: boolean) => void): HTMLElement[] {
  return [waitingCard(), rolloutCard("venue"), roomsCard(showAlarm)];
}
