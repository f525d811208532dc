/** The phones and screens that are let in, and shutting one out. */
import { api, reply } from "../box/api";
import type { DeviceList, Listed } from "../box/schema";
import { el } from "../dom";
import { every, followWith } from "./live";
import { changes } from "./saving";
import { button, card, isInSight, reasonFor, view } from "./widgets";
import { chinese, say } from "./words";

const LIST_SECONDS = 3;

function lastUse(seconds: number | null): string {
  if (seconds === null) return say("neverUsed");
  const when = new Date(seconds * 1000).toLocaleString(chinese ? "zh-CN" : "en-GB", {
    dateStyle: "medium",
    timeStyle: "short",
  });
  return `${say("lastUsed")} ${when}`;
}

export function deviceList(): HTMLElement {
  const list = el("ul", { className: "devices stack" });
  const trouble = el("p", { className: "problem", hidden: true });

  const showRows = view(list, (rows: { device: Omit<Listed, "last_used">; used: string; own: boolean }[]) =>
    rows.map(({ device, used, own }) => {
      const isToken = device.role === "master";
      const name = isToken ? say("boxToken") : device.name;
      const shutOut = button("shutOut", async () => {
        if (!confirm(`${name}\n${say(isToken ? "sureShutOutToken" : "sureShutOut")}`)) return;
        const params = { path: { id: device.id } };
        await changes.save(element, async () => show(await reply(api.DELETE("/api/devices/{id}", { params }))));
      });
      const kind = [say(`role.${device.role}`), own && say("thisDevice")].filter(Boolean).join(" · ");
      return el("li", { className: "row" }, el("p", {}, name, el("small", {}, kind), el("small", {}, used)), shutOut);
    }),
  );

  /** Rows hold the last use as it is shown, so that they are not redrawn under a finger every few seconds. */
  function show({ devices, caller }: DeviceList): void {
    const row = ({ last_used, ...device }: Listed) => ({ device, used: lastUse(last_used), own: device.id === caller });
    showRows(devices.map(row));
  }

  const element: HTMLElement = card("pairedDevices", trouble, list);
  followWith(
    () => (isInSight(element) ? every(LIST_SECONDS) : null),
    async () => {
      show(await reply(api.GET("/api/devices")));
      trouble.hidden = true;
    },
    (error) => Object.assign(trouble, { textContent: reasonFor(error), hidden: false }),
  );
  return element;
}
