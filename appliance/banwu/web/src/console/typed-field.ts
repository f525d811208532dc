import { el } from "../dom";

/** A field that is saved when the typing ends. It shows the box's value, except from the first key until then. */
export function typedField(properties: Parameters<typeof el<"input">>[1], save: (typed: string) => Promise<unknown>) {
  let stored = "";
  let keys = 0;
  let savedKeys = 0;
  const element = el("input", {
    ...properties,
    oninput: () => keys++,
    onchange: () => {
      const keysSent = keys;
      void save(element.value).then(() => {
        savedKeys = keysSent;
        show(stored);
      });
    },
    onblur: () => {
      if (element.value === stored) savedKeys = keys; // typed, and taken back
    },
  });
  function show(value: string): void {
    stored = value;
    if (keys === savedKeys && element.value !== value) element.value = value;
  }
  return { element, show };
}
