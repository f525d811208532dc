export type Child = Node | string | false | null | undefined;

/** Make an element. Strings become text, never markup; `aria-*`, `role` and `style` become attributes. */
export function el<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Partial<Omit<HTMLElementTagNameMap[Tag], "style">> & {
    [name: `aria-${string}`]: string;
    style?: string;
  } = {},
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(properties)) {
    if (/^(aria-|role$|style$)/.test(name)) element.setAttribute(name, value as string);
    else Object.assign(element, { [name]: value as unknown });
  }
  return fill(element, ...children);
}

export function fill<Parent extends Element>(parent: Parent, ...children: Child[]): Parent {
  parent.replaceChildren(...children.filter((child): child is Node | string => Boolean(child)));
  return parent;
}

export function minutes(seconds: number): string {
  const whole = Math.max(0, Math.floor(seconds));
  return `${Math.floor(whole / 60)}:${String(whole % 60).padStart(2, "0")}`;
}

/** Run `work` now, and again `seconds` after each run ends. A run that fails is reported, and the next still comes. */
export function repeat(seconds: number, work: () => Promise<unknown>, failed: (error: unknown) => void): void {
  void work()
    .catch(failed)
    .finally(() => setTimeout(() => repeat(seconds, work, failed), seconds * 1000));
}
