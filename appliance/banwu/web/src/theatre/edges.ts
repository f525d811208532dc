import {
  Box2,
  type Camera,
  CustomBlending,
  FramebufferTexture,
  type IUniform,
  LinearFilter,
  Mesh,
  NoBlending,
  OneFactor,
  OneMinusDstAlphaFactor,
  PlaneGeometry,
  ShaderMaterial,
  type ShaderMaterialParameters,
  Vector2,
  Vector3,
  Vector4,
  type WebGLRenderer,
  WebGLRenderTarget,
} from "three";
import type { Dancer } from "./dancer";
import haloMaskFragment from "./shaders/halo-mask.frag?raw";
import haloFragment from "./shaders/halo.frag?raw";
import patchVertex from "./shaders/patch.vert?raw";
import smoothFragment from "./shaders/smooth.frag?raw";

const BEYOND_JOINTS = 0.26; // metres that hands, shoes and skirts are seen to reach
const BEYOND_CROWN = 0.3; // metres that hair swings out
const SHADOW_REACH = 0.016; // of the screen's shorter side
const MASK_SIDE = 240; // pixels on the shorter side of the halo's mask, which is soft and so can be coarse
const BEHIND = { blending: CustomBlending, blendSrc: OneMinusDstAlphaFactor, blendDst: OneFactor };

/** The part of the screen that the dancers can reach, from -1 to 1. */
function boundsOf(dancers: Dancer[], camera: Camera): Box2 {
  const [bounds, point, corner] = [new Box2(), new Vector3(), new Vector2()];
  for (const { landmarks, crown } of dancers) {
    for (const landmark of Object.values(landmarks)) {
      const radius = landmark === landmarks.head ? crown + BEYOND_CROWN : BEYOND_JOINTS;
      for (const reach of [-radius, radius]) {
        point.copy(landmark).applyMatrix4(camera.matrixWorldInverse).add({ x: reach, y: reach, z: 0 });
        bounds.expandByPoint(corner.copy(point.applyMatrix4(camera.projectionMatrix)));
      }
    }
  }
  return bounds;
}

/** Finishes the dancers' edges in a picture that has been drawn. It works only near them, whatever their avatars. */
export class Edges {
  private readonly picture = { value: new FramebufferTexture(1, 1) };
  private readonly mask = new WebGLRenderTarget(1, 1, { depthBuffer: false });
  private readonly corners = new Vector4();
  private readonly pixel = new Vector2();
  private readonly reach = new Vector2();
  private readonly smoothing = this.pass(smoothFragment, { picture: this.picture, pixel: { value: this.pixel } });
  private readonly masking = this.pass(haloMaskFragment, { picture: this.picture, reach: { value: this.reach } });
  private readonly halo = this.pass(haloFragment, { mask: { value: this.mask.texture } }, BEHIND);

  constructor(private readonly renderer: WebGLRenderer) {}

  resize(width: number, height: number): void {
    const shorter = Math.min(width, height);
    this.picture.value.dispose();
    this.picture.value = new FramebufferTexture(width, height);
    this.picture.value.magFilter = this.picture.value.minFilter = LinearFilter;
    this.mask.setSize(Math.round((MASK_SIDE * width) / shorter), Math.round((MASK_SIDE * height) / shorter));
    this.pixel.set(1 / width, 1 / height);
    this.reach.copy(this.pixel).multiplyScalar(SHADOW_REACH * shorter);
  }

  /** `smooth` stands in for multisampling. `halo` sets the dancers off from whatever shows behind the canvas. */
  finish(dancers: Dancer[], camera: Camera, { smooth, halo }: { smooth: boolean; halo: boolean }): void {
    if (!dancers.length || !(smooth || halo)) return;
    const { renderer } = this;
    const { min, max } = boundsOf(dancers, camera);
    this.corners.set(min.x, min.y, max.x, max.y).addScalar(1).divideScalar(2).clampScalar(0, 1);
    renderer.copyFramebufferToTexture(this.picture.value);
    if (halo) {
      renderer.setRenderTarget(this.mask);
      renderer.render(this.masking, camera);
      renderer.setRenderTarget(null);
    }
    renderer.autoClear = false;
    if (smooth) renderer.render(this.smoothing, camera);
    if (halo) renderer.render(this.halo, camera);
    renderer.autoClear = true;
  }

  private pass(fragmentShader: string, uniforms: Record<string, IUniform>, extras?: ShaderMaterialParameters): Mesh {
    const material = new ShaderMaterial({
      vertexShader: patchVertex,
      fragmentShader,
      uniforms: { ...uniforms, corners: { value: this.corners } },
      depthTest: false,
      blending: NoBlending,
      ...extras,
    });
    return Object.assign(new Mesh(new PlaneGeometry(), material), { frustumCulled: false });
  }
}
