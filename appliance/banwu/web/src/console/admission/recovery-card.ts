/** In a room whose hub has been replaced: the code that an operator types into the new hub. */
import "./admission.css";
import { api, reply } from "../../box/api";
import { el } from "../../dom";
import { follow } from "../live";
import { buttonSaying, cardHeaded } from "../widgets";
import { words } from "./words";

/** The code is a secret, so it is fetched only when asked for, and goes when it is no longer needed. */
export function recoveryCard(): HTMLElement {
  const code = el("p", { className: "admission-code" });
  const reveal = buttonSaying(words("showCode"), async () => {
    code.textContent = (await reply(api.GET("/api/admission/recovery"))).code;
  });
  const element = cardHeaded(words("recoveryCode"), el("small", {}, words("showCode.hint")), reveal, code);
  element.hidden = true;
  follow(({ status }) => {
    element.hidden = !status.problems.some((problem) => problem.explanation?.code === "hub_identity_changed");
    if (element.hidden) code.textContent = "";
  });
  return element;
}
