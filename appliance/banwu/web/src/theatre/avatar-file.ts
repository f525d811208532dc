import { type VRM, VRMLoaderPlugin, VRMUtils } from "@pixiv/three-vrm";
import { Box3, LoadingManager, MathUtils, type Mesh } from "three";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";
import { credentialHeaders } from "../box/credential";

const [SHORTEST, TALLEST] = [1.45, 1.85]; // metres; formations and the set are made for a person's size

// A VRM file may name textures by address, and the stage fetches nothing that is not in the file or on the box.
const ownOnly = new LoadingManager().setURLModifier((url) =>
  /^(blob:|data:|\/(api\/)?avatars\/[\w.-]+$)/.test(url) ? url : "data:,",
);
const loader = new GLTFLoader(ownOnly).register(
  (parser) => new VRMLoaderPlugin(parser, { autoUpdateHumanBones: false }),
);

/** Load a VRM 0 or 1.0 file, and stand it on the floor at a person's size, facing +Z. */
export async function loadAvatar(url: string): Promise<{ vrm: VRM; height: number }> {
  loader.setRequestHeader(credentialHeaders());
  const vrm = (await loader.loadAsync(url)).userData.vrm as VRM | null;
  if (!vrm) throw new Error(`${url}: is not a VRM avatar`);
  VRMUtils.rotateVRM0(vrm);
  VRMUtils.combineSkeletons(vrm.scene);
  vrm.humanoid.normalizedHumanBonesRoot.removeFromParent(); // poses go straight to the real bones, at half the cost
  vrm.scene.traverse((part) => (part.frustumCulled = false)); // its bounds stay behind when it walks away

  vrm.scene.updateMatrixWorld(true);
  const { min, max } = new Box3().setFromObject(vrm.scene, true);
  if (!(max.y > min.y) || !hasSurface(vrm)) throw new Error(`${url}: has nothing to draw`);
  const height = MathUtils.clamp(max.y - min.y, SHORTEST, TALLEST);
  const scale = height / (max.y - min.y);
  vrm.scene.scale.setScalar(scale);
  vrm.scene.position.y = -min.y * scale;
  vrm.scene.updateMatrixWorld(true);

  // Springs are set in metres, and do not scale with the model.
  for (const { settings } of vrm.springBoneManager?.joints ?? []) {
    settings.stiffness *= scale;
    settings.gravityPower *= scale;
    settings.hitRadius *= scale;
  }
  for (const { shape } of vrm.springBoneManager?.colliders ?? []) {
    if ("radius" in shape) (shape.radius as number) *= scale;
  }
  return { vrm, height };
}

/** Where a file's data is lost, each mesh shrinks to a point, though the points may still lie apart. */
function hasSurface(vrm: VRM): boolean {
  const meshes = vrm.scene.getObjectsByProperty("isMesh", true) as Mesh[];
  return meshes.some(({ geometry }) => {
    geometry.computeBoundingSphere();
    return geometry.boundingSphere!.radius > 0;
  });
}
