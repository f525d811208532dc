/** The meshes of the set. Their positions are not places, but what each one's vertex shader makes a place from. */
import { BufferGeometry, Float32BufferAttribute, PlaneGeometry } from "three";
import { mergeGeometries } from "three/addons/utils/BufferGeometryUtils.js";

/** The bands between rings of the given radii, once for each side. A position is (radius, turns, side). */
export function bands(radii: number[], spokes: number[], sides = [1]): BufferGeometry {
  const closed = [...spokes, spokes[0] + 1];
  const parts = sides.map((side) => {
    const positions = radii.flatMap((radius) => closed.flatMap((turns) => [radius, turns, side]));
    const { index } = new PlaneGeometry(1, 1, spokes.length, radii.length - 1);
    return new BufferGeometry().setIndex(index).setAttribute("position", new Float32BufferAttribute(positions, 3));
  });
  return mergeGeometries(parts);
}

/** `count` equal sectors of a turn, each with a spoke at each of the `shares` of it. */
export function spokes(count: number, shares = [0]): number[] {
  return Array.from({ length: count }, (_, sector) => shares.map((share) => (sector + share) / count)).flat();
}

/** A copy of a flat shape for each number, which becomes its Z. */
export function copies(shape: BufferGeometry, numbers: number[]): BufferGeometry {
  return mergeGeometries(numbers.map((number) => shape.clone().translate(0, 0, number)));
}
