import { MToonMaterial, type VRM, VRMUtils } from "@pixiv/three-vrm";
import { DetachedBindMode, Group, type Material, type Object3D, SkinnedMesh, Vector3 } from "three";
import type { Pose, Skeleton } from "../box/wire";
import { Face } from "./face";
import type { Quality } from "./quality";
import { Retarget } from "./retarget";

export const LANDMARKS = [
  "hips",
  "head",
  "leftUpperArm",
  "leftHand",
  "leftUpperLeg",
  "leftLowerLeg",
  "leftFoot",
  "rightUpperArm",
  "rightHand",
  "rightUpperLeg",
  "rightLowerLeg",
  "rightFoot",
] as const;
export type Landmarks = Record<(typeof LANDMARKS)[number], Vector3>;

const LONGEST_STEP = 1 / 25; // seconds; springs fly apart on longer ones
const LONGEST_GAP = 0.125; // seconds; after a longer one the hair starts again from rest, or it would whip over the face
const LEAP = 0.4; // metres in one frame, which only a cut makes

/** One avatar on the stage, with its reflection in the floor. */
export class Dancer {
  readonly object = new Group();
  readonly landmarks = Object.fromEntries(LANDMARKS.map((name) => [name, new Vector3()])) as Landmarks;
  readonly crown: number; // how far the hair reaches from the head joint
  private readonly reflection = new Group();
  private readonly retarget: Retarget;
  private readonly nodes: Object3D[];
  private readonly face: Face;
  private readonly toons: MToonMaterial[];
  private readonly outlines: Material[];
  private settled = false;

  constructor(
    readonly vrm: VRM,
    readonly height: number,
    skeleton: Skeleton,
  ) {
    this.retarget = new Retarget(vrm, skeleton);
    this.nodes = LANDMARKS.map((name) => vrm.humanoid.getRawBoneNode(name)!);
    this.crown = height - vrm.humanoid.getRawBoneNode("head")!.getWorldPosition(new Vector3()).y;
    this.toons = (vrm.materials ?? []).filter((material) => material instanceof MToonMaterial);
    this.outlines = (vrm.materials ?? []).filter((material) => "isOutline" in material && material.isOutline);
    this.face = new Face(vrm, skeleton.channels);

    vrm.scene.traverse((part) => part instanceof SkinnedMesh && this.reflection.add(mirrorImage(part as SkinnedMesh)));
    this.reflection.scale.y = -1;
    this.object.add(vrm.scene, this.reflection);
    this.object.visible = false;
  }

  pose(pose: Pose, seconds: number, alone: boolean): void {
    const { vrm, landmarks } = this;
    this.retarget.apply(pose, this.settled ? seconds : Infinity, alone);
    this.face.show(pose.channels);
    vrm.nodeConstraintManager?.update();
    for (const toon of this.toons) toon.update(seconds);
    this.object.updateMatrixWorld();

    const [wasX, wasZ] = [landmarks.hips.x, landmarks.hips.z];
    LANDMARKS.forEach((name, index) => landmarks[name].setFromMatrixPosition(this.nodes[index].matrixWorld));
    const leapt = Math.hypot(landmarks.hips.x - wasX, landmarks.hips.z - wasZ) > LEAP;
    if (!this.settled || leapt || seconds > LONGEST_GAP) vrm.springBoneManager?.reset();
    const swing = Math.min(seconds, LONGEST_GAP);
    const steps = Math.ceil(swing / LONGEST_STEP);
    for (let step = 0; step < steps; step++) vrm.springBoneManager?.update(swing / steps);
    this.settled = this.object.visible = true;
  }

  dress({ outlines, reflections }: Quality): void {
    this.reflection.visible = reflections;
    for (const outline of this.outlines) outline.visible = outlines;
  }

  leave(): void {
    this.settled = this.object.visible = false;
  }

  dispose(): void {
    this.object.removeFromParent();
    VRMUtils.deepDispose(this.vrm.scene);
  }
}

/** The same skin on the same bones, with no outline, for a parent to flip. */
function mirrorImage(mesh: SkinnedMesh): SkinnedMesh {
  const image = new SkinnedMesh(mesh.geometry, ([] as Material[]).concat(mesh.material)[0]);
  image.bindMode = DetachedBindMode;
  image.bind(mesh.skeleton, mesh.bindMatrix);
  image.applyMatrix4(mesh.bindMatrix);
  image.morphTargetInfluences = mesh.morphTargetInfluences;
  image.frustumCulled = false;
  return image;
}
