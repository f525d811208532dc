import type { FromPicture, FromStage } from "../picture/messages";

/** Answer picture.html, where the stage is in its frame. Other sites' pages that frame the stage learn nothing. */
export function answerPicture(answer: (message: FromPicture) => FromStage): void {
  addEventListener("message", ({ source, origin, data }: MessageEvent<FromPicture>) => {
    const isFromDisk = origin === "null" && parent === top; // as on the kiosk
    if (source === parent && (origin === location.origin || isFromDisk)) parent.postMessage(answer(data), "*");
  });
}
