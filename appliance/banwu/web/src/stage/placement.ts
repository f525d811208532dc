/** Where the dancers stand over a video, and how many of them there is room for. */
import { MathUtils } from "three";
import type { Placement } from "../box/schema";
import { type Area, steadyScale } from "../theatre/director";

const MARGIN = 0.01; // of the screen, at its edges
const [AT_A_SIDE, AT_A_SIDE_UPRIGHT] = [1 / 2, 2 / 3]; // of the screen's width, which dancers at an edge may take
const SMALLEST_SCALE = 0.18; // screen heights a metre; a dancer is then over a quarter of the screen high

/** `aspect` is the screen's width over its height. */
export function areaFor({ across, lift, size }: Placement, aspect: number): Area {
  const anchor = across / 100;
  const offCentre = Math.abs(2 * anchor - 1);
  const width = MathUtils.lerp(1, aspect < 1 ? AT_A_SIDE_UPRIGHT : AT_A_SIDE, offCentre) - 2 * MARGIN;
  const left = MARGIN + anchor * (1 - 2 * MARGIN - width);
  const bottom = 1 - lift / 100;
  return { left, right: left + width, top: Math.max(bottom - size / 100, MARGIN), bottom, anchor };
}

/** A troupe that would have to shrink too far loses its outermost pairs instead. */
export function dancersThatFit(count: number, area: Area, aspect: number): number {
  const smallest = Math.min(SMALLEST_SCALE, steadyScale(1, area, aspect));
  let fitting = count;
  while (fitting > 1 && steadyScale(fitting, area, aspect) < smallest) fitting -= fitting % 2 ? 2 : 1;
  return fitting;
}
