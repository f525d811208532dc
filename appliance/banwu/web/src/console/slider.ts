import { el } from "../dom";

/** A slider that shows the box's value, except while a finger is on it. */
export function slider(
  label: string,
  [min, max, step = 1]: number[],
  { moved, released }: { moved: (value: number) => void; released: (value: number) => void },
) {
  let isHeld = false;
  const element = el("input", {
    type: "range",
    min: String(min),
    max: String(max),
    step: String(step),
    "aria-label": label,
    oninput: () => {
      isHeld = true;
      moved(element.valueAsNumber);
    },
    onchange: () => {
      isHeld = false;
      released(element.valueAsNumber);
    },
    onpointerup: () => setTimeout(() => (isHeld = false)), // a slide that ends where it began sends no change
  });
  /** Returns the value that the slider has now. */
  function show(value: number): number {
    if (isHeld) return element.valueAsNumber;
    element.valueAsNumber = value;
    return value;
  }
  return { element, show };
}
