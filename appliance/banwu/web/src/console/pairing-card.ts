/** Letting a phone or a screen in. Each gets a code of its own, which is shown only while it works. */
import { api, reply } from "../box/api";
import type { Invitee } from "../box/schema";
import { el, fill } from "../dom";
import { every, followWith } from "./live";
import { button, card } from "./widgets";
import { say } from "./words";

const LONGEST_NAME = 80; // characters, as the box takes them

export function pairingCard(): HTMLElement {
  const name = el("input", {
    type: "text",
    maxLength: LONGEST_NAME,
    placeholder: say("deviceName"),
    "aria-label": say("deviceName"),
  });
  const shown = el("div", { className: "pairing", role: "status" });
  let openCode: string | null = null;

  async function invite(to: Invitee["to"]): Promise<void> {
    const { url, qr, code } = await reply(api.POST("/api/pairing", { body: { name: name.value, to } }));
    openCode = code;
    const picture = el("img", { src: qr, alt: url });
    if (to === "stage") fill(shown, picture, el("p", {}, say("pairScreenHint")), el("small", {}, url));
    else fill(shown, picture, el("p", {}, say("pairHint")));
    shown.scrollIntoView({ block: "center" });
  }

  async function withdrawIfSpent(code: string): Promise<void> {
    const { state } = await reply(api.GET("/api/pairing/{code}", { params: { path: { code } } }));
    if (state === "open" || code !== openCode) return;
    openCode = null;
    fill(shown, el("p", {}, say(state === "used" ? "codeUsed" : "codeExpired")));
    if (state === "used") name.value = "";
  }
  followWith(
    () => openCode && every(1),
    () => withdrawIfSpent(openCode!),
    console.warn,
  );

  const forPhone = button("showCode", () => invite("console"), "primary");
  const forScreen = button("pairScreen", () => invite("stage"));
  return card("pair", name, forPhone, forScreen, shown);
}
