import { MathUtils } from "three";
import type { Placement } from "../box/schema";
import { QUALITIES } from "../theatre/quality";

const CHROMA: Record<string, string> = { green: "#00ff00", blue: "#0000ff" };
const SIDES: Record<string, number> = { left: 0, centre: 50, right: 100 };
const BURNED_IN_LYRICS = 30; // per cent of the height that two lines of a karaoke video take

/** What the page's address asks for; see docs/stage.md. */
export function readOptions(query: URLSearchParams) {
  function number(name: string, most: number): number | undefined {
    const value = parseInt(query.get(name) ?? "");
    return Number.isNaN(value) ? undefined : MathUtils.clamp(value, 0, most);
  }
  const overlay = query.get("overlay")?.toLowerCase().replace("#", "");
  const placement: Placement = {
    across: SIDES[query.get("side")?.toLowerCase() ?? ""] ?? SIDES.centre,
    lift: number("clear", 80) ?? BURNED_IN_LYRICS,
    size: 100,
  };
  return {
    overlay: overlay === undefined ? undefined : placement,
    chroma: overlay && (/^[0-9a-f]{6}$/.test(overlay) ? `#${overlay}` : CHROMA[overlay]),
    halo: !overlay, // it would spoil a chroma key
    lyrics: overlay === undefined && query.get("lyrics") !== "0",
    quality: number("quality", QUALITIES.length - 1),
    stats: query.has("stats"),
    framed: query.has("framed"), // by picture.html
  };
}
