import {
  AdditiveBlending,
  BufferGeometry,
  DoubleSide,
  Group,
  MathUtils,
  Mesh,
  PlaneGeometry,
  ShaderMaterial,
  type ShaderMaterialParameters,
} from "three";
import { mergeGeometries } from "three/addons/utils/BufferGeometryUtils.js";
import type { Lighting } from "./lighting";
import beamFragment from "./shaders/beam.frag?raw";
import beamVertex from "./shaders/beam.vert?raw";
import common from "./shaders/common.glsl?raw";
import floorFragment from "./shaders/floor.frag?raw";
import sparkFragment from "./shaders/spark.frag?raw";
import sparkVertex from "./shaders/spark.vert?raw";
import surfaceVertex from "./shaders/surface.vert?raw";
import wallFragment from "./shaders/wall.frag?raw";

const WALL_Z = -4.5;
const SPAN = 90; // metres, so that no shot on any screen finds an edge
const LAMPS = [-1, -0.66, -0.3, 0.3, 0.66, 1];
const SPARKS = 90;

/** The wall, the floor and the air: four shaders and no textures. */
export class Scenery {
  readonly object = new Group();
  private readonly air = new Group();
  private readonly effects = { value: true };
  private readonly wallSize = { value: 0 };
  private readonly floorSize = { value: 0 };

  constructor({ night, first, second, energy, pulse, age, drift }: Lighting) {
    const piece = (
      geometry: BufferGeometry,
      vertex: string,
      fragment: string,
      order: number,
      extras: ShaderMaterialParameters,
      size = this.wallSize,
    ) => {
      const uniforms = { night, first, second, energy, pulse, age, drift, size, effects: this.effects };
      const shaders = { vertexShader: common + vertex, fragmentShader: common + fragment };
      const material = new ShaderMaterial({ uniforms, depthWrite: false, ...shaders, ...extras });
      return Object.assign(new Mesh(geometry, material), { renderOrder: order, frustumCulled: false });
    };
    const glow = { transparent: true, blending: AdditiveBlending, side: DoubleSide, forceSinglePass: true };
    const beams = mergeGeometries(LAMPS.map((lamp) => new PlaneGeometry(2, 1).translate(0, 0.5, lamp)));
    const sparks = mergeGeometries(
      Array.from({ length: SPARKS }, (_, star) => new PlaneGeometry(2, 2).translate(0, 0, star)),
    );
    const floor = new PlaneGeometry(SPAN, SPAN).rotateX(-Math.PI / 2).translate(0, 0, WALL_Z + SPAN / 2);
    this.air.add(piece(beams, beamVertex, beamFragment, -4, glow), piece(sparks, sparkVertex, sparkFragment, -3, glow));
    this.object.add(
      piece(new PlaneGeometry(SPAN, SPAN).translate(0, 0, WALL_Z), surfaceVertex, wallFragment, 1, {}),
      piece(floor, surfaceVertex, floorFragment, -2, { transparent: true }, this.floorSize),
      this.air,
    );
  }

  /** The set grows with the troupe. */
  update(dancers: number, effects: boolean, seconds: number): void {
    this.air.visible = this.effects.value = effects;
    const size = MathUtils.clamp(0.7 + 0.22 * dancers, 1, 2.1);
    this.floorSize.value = MathUtils.damp(this.floorSize.value || size, size, 2, seconds);
    this.wallSize.value = Math.sqrt(this.floorSize.value);
  }
}
