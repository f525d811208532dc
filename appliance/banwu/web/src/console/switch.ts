import { type Child, el } from "../dom";

export function toggle(className: string, flip: (on: boolean) => void, ...label: Child[]): HTMLElement {
  const element = el(
    "button",
    { className: `switch ${className}`, role: "switch", "aria-checked": "false", onclick: () => flip(!isOn(element)) },
    ...label,
    el("i"),
  );
  return element;
}
export const isOn = (element: Element) => element.getAttribute("aria-checked") === "true";
export const turn = (element: Element, on: boolean) => element.setAttribute("aria-checked", String(on));
