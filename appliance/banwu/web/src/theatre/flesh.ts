import type { VRM } from "@pixiv/three-vrm";
import { Box3, MathUtils, Mesh, type Object3D, SkinnedMesh, Vector3 } from "three";

const MOST_VERTICES = 3000; // that are looked at in each mesh, so that a rich avatar loads without a stutter
const STRAY_SHARE = 0.01; // of the head's vertices may lie beyond each face of its hull: bows, ears and tips of hair
const LONGEST_HORN = 1.3; // times the head's usual radius; an arm cannot dance round antlers
const FACES = 96;
const USUAL = { hand: 0.16, forearm: 0.03, skull: 0.11 }; // metres, for a part to which no skin is bound

/** Directions spread evenly over a ball, along a spiral that turns by the golden angle. */
const NORMALS = Array.from({ length: FACES }, (_, face) =>
  new Vector3().setFromSphericalCoords(1, Math.acos(1 - (2 * face + 1) / FACES), face * Math.PI * (3 - Math.sqrt(5))),
);

/** A convex hull round a head of any shape. */
export class Skull {
  readonly centre: Vector3; // from the head joint
  private readonly distances: number[]; // of each face from the centre

  constructor(points: Vector3[]) {
    this.centre = new Box3().setFromPoints(points).getCenter(new Vector3());
    const distances = NORMALS.map((normal) => {
      const heights = points.map((point) => point.dot(normal));
      return Math.abs(quantile(heights, 1 - STRAY_SHARE) - this.centre.dot(normal));
    });
    const farthest = LONGEST_HORN * quantile(distances, 0.5);
    this.distances = distances.map((distance) => Math.min(distance, farthest));
  }

  /** How far out a ball lies, given from the centre: under 1 it is in the head, and at 1 it touches. */
  shareOut(ball: Vector3, radius: number): number {
    let share = 0;
    for (let face = 0; face < FACES; face++)
      share = Math.max(share, ball.dot(NORMALS[face]) / (this.distances[face] + radius));
    return share;
  }
}

/** The sizes of an avatar that its bones do not give, in metres. */
export interface Flesh {
  skull: Skull;
  handLength: number;
  forearmRadius: number;
}

/** Measure an avatar that stands in its T-pose. */
export function measureFlesh(vrm: VRM): Flesh {
  const bone = (name: "head" | "leftLowerArm" | "leftHand") => vrm.humanoid.getRawBoneNode(name)!;
  const [head, forearm, hand] = [bone("head"), bone("leftLowerArm"), bone("leftHand")];
  const skin = skinByPart(vrm, [head, forearm, hand]);
  const from = (part: Object3D) => {
    const joint = part.getWorldPosition(new Vector3());
    return skin.get(part)!.map((point) => point.sub(joint));
  };
  const [skull, lengths] = [from(head), from(hand).map((point) => point.length())];
  const radii = from(forearm).map(({ y, z }) => Math.hypot(y, z));
  const usualSkull = () => NORMALS.map((normal) => new Vector3(0, 1, 0).add(normal).multiplyScalar(USUAL.skull));
  return {
    skull: new Skull(skull.length ? skull : usualSkull()),
    handLength: lengths.length ? MathUtils.clamp(quantile(lengths, 1), USUAL.hand / 3, 2 * USUAL.hand) : USUAL.hand,
    forearmRadius: radii.length ? Math.min(quantile(radii, 0.5), 3 * USUAL.forearm) : USUAL.forearm,
  };
}

/** The vertices that go with each of some bones or with its children. What swings on springs gets out of the way. */
function skinByPart(vrm: VRM, parts: Object3D[]): Map<Object3D, Vector3[]> {
  const skin = new Map(parts.map((part) => [part, [] as Vector3[]]));
  const swinging = new Set([...(vrm.springBoneManager?.joints ?? [])].map(({ bone }) => bone));
  const pointsOf = (node: Object3D | null): Vector3[] | undefined =>
    node && !swinging.has(node) ? (skin.get(node) ?? pointsOf(node.parent)) : undefined;
  vrm.scene.traverse((part) => {
    if (!(part instanceof Mesh)) return;
    const mesh = part as Mesh;
    const { index, attributes } = mesh.geometry; // meshes may share vertices, and each draws only those in its index
    const { count } = index ?? attributes.position;
    for (let corner = 0; corner < count; corner += Math.ceil(count / MOST_VERTICES)) {
      const vertex = index ? index.getX(corner) : corner;
      const points = pointsOf(mesh instanceof SkinnedMesh ? strongestBone(mesh as SkinnedMesh, vertex) : mesh);
      points?.push(mesh.getVertexPosition(vertex, new Vector3()).applyMatrix4(mesh.matrixWorld));
    }
  });
  return skin;
}

function strongestBone({ geometry, skeleton }: SkinnedMesh, vertex: number): Object3D {
  const { skinIndex, skinWeight } = geometry.attributes;
  const weights = [0, 1, 2, 3].map((slot) => skinWeight.getComponent(vertex, slot));
  return skeleton.bones[skinIndex.getComponent(vertex, weights.indexOf(Math.max(...weights)))];
}

function quantile(values: number[], share: number): number {
  return Float32Array.from(values).sort()[Math.round(share * (values.length - 1))];
}
