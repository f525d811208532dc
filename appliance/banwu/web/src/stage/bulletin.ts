import type { Notice } from "../box/schema";
import { el, fill } from "../dom";

/** What the box has to tell the room, such as how a USB stick's pack is getting on. */
export const bulletin = el("div", { role: "status", hidden: true });

export function announce(notice: Notice | null): void {
  bulletin.hidden = !notice;
  if (!notice) return;
  const { zh, en, tone, progress } = notice;
  bulletin.className = `bulletin ${tone}`;
  const bar = tone === "working" && el("progress", progress === null ? {} : { value: progress });
  fill(bulletin, el("p", {}, zh), el("p", { lang: "en" }, en), bar);
}
