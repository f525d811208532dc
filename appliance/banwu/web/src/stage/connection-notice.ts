import { api } from "../box/api";
import { Refusal } from "../box/refusal";
import { el } from "../dom";

const CONNECTING = "正在连接 · Connecting…";
/** What the room is told, by the code with which the box refuses this screen. */
const REFUSALS: Record<string, string> = {
  token: "此屏幕未配对 · This screen is not paired",
  shut_out: "此屏幕已被停用，请重新配对 · This screen has been shut out. Pair it again",
  devices: "伴舞机的配对记录无法读取 · The box cannot read its list of devices",
  not_stored: "伴舞机写不进磁盘，无法配对 · The box cannot write to its disk, so this screen cannot pair",
};

/** Says why the box is not heard, for as long as it is not. */
export class ConnectionNotice {
  readonly element = el("p", { className: "notice", role: "status" });
  private isLost = false;

  heard(): void {
    this.isLost = false;
    this.say("");
  }

  lost(): void {
    if (!this.isLost) this.say(CONNECTING);
    this.isLost = true;
    // A WebSocket does not tell a page why it was refused, so the page asks.
    void api
      .GET("/api/stage")
      .then(
        () => undefined,
        (error: unknown) => (error instanceof Refusal ? REFUSALS[error.code] : undefined),
      )
      .then((refusal) => this.isLost && this.say(refusal ?? CONNECTING, Boolean(refusal)));
  }

  say(words: string, refused = false): void {
    this.element.textContent = words;
    this.element.classList.toggle("refused", refused);
  }
}
