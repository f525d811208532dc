/** Letting phones and screens in, and shutting them out. */
import { api, reply } from "../box/api";
import type { DeviceList, Listed } from "../box/schema";
import { el, fill } from "../dom";
import { button, card, reasonFor, view } from "./widgets";
import { chinese, say } from "./words";

const LONGEST_NAME = 80; // characters, as the box takes them
const LIST_EVERY_MS = 3000;

export function pairingCard(): HTMLElement {
  const name = el("input", {
    maxLength: LONGEST_NAME,
    placeholder: say("deviceName"),
    "aria-label": say("deviceName"),
  });
  const code = el("div", { className: "pairing" });
  let expiry = 0;
  async function show(): Promise<void> {
    const { url, qr, seconds } = await reply(api.POST("/api/pairing", { body: { name: name.value } }));
    fill(
      code,
      el("img", { src: qr, alt: url }),
      el("p", {}, say("pairHint")),
      el("small", {}, `${say("pairScreen")}: ${url}&to=stage`),
    );
    clearTimeout(expiry);
    expiry = window.setTimeout(() => fill(code), seconds * 1000);
  }
  return card("pair", name, button("showCode", show, "primary"), code);
}

function lastUse(seconds: number | null): string {
  if (seconds === null) return say("neverUsed");
  const when = new Date(seconds * 1000).toLocaleString(chinese ? "zh-CN" : "en-GB", {
    dateStyle: "medium",
    timeStyle: "short",
  });
  return `${say("lastUsed")} ${when}`;
}

export function deviceList() {
  const list = el("ul", { className: "devices stack" });
  const trouble = el("p", { className: "problem", hidden: true });
  let listedAt = -Infinity;

  const showRows = view(list, (rows: { device: Omit<Listed, "last_used">; used: string; own: boolean }[]) =>
    rows.map(({ device, used, own }) => {
      const isToken = device.role === "master";
      const name = isToken ? say("boxToken") : device.name;
      const shutOut = button("shutOut", async () => {
        if (!confirm(`${name}\n${say(isToken ? "sureShutOutToken" : "sureShutOut")}`)) return;
        show(await reply(api.DELETE("/api/devices/{id}", { params: { path: { id: device.id } } })));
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

  async function refresh(): Promise<void> {
    if (performance.now() < listedAt + LIST_EVERY_MS) return;
    listedAt = performance.now();
    try {
      show(await reply(api.GET("/api/devices")));
      trouble.hidden = true;
    } catch (error) {
      trouble.textContent = reasonFor(error);
      trouble.hidden = false;
    }
  }
  return { element: card("pairedDevices", trouble, list), refresh };
}
