import { AmbientLight, DirectionalLight, MathUtils, Scene, WebGLRenderer } from "three";
import type { Timeline } from "../box/schema";
import type { Moment, Skeleton } from "../box/wire";
import { el } from "../dom";
import { CAPTION_SHARE, Captions } from "./captions";
import { Cast } from "./cast";
import type { Dancer } from "./dancer";
import { type Area, Director } from "./director";
import { Edges } from "./edges";
import { drawsInSoftware } from "./gpu";
import { Lighting } from "./lighting";
import { MOST_DANCERS } from "./looks";
import { QUALITIES, type Quality } from "./quality";
import { Scenery } from "./scenery";
import { Shadows } from "./shadows";
import { KEY_LIGHT } from "./toon";

const MOST_REFLECTED = 4; // dancers; the reflections of more would break the budget of triangles
const LIGHT_LEAD_BELOW = 520; // pixels of height for the dancers, in which the lead's finer mesh hardly shows
const RIM = 0.8; // how much of the stage's colour the dancers' edges catch
const WHOLE: Area = { left: 0.03, right: 0.97, top: 0.025, bottom: 0.94 };
const ABOVE_CAPTIONS: Area = { ...WHOLE, bottom: 1.01 - CAPTION_SHARE };

export interface Staging {
  overlay?: Area; // dancers alone, in this part of the screen, on no background
  halo?: boolean; // an overlay has one unless this is false, as it must be before a colour that is keyed out
  lyrics?: boolean;
}

/** Draws moments of a dance. The big screen, the console's preview and video files all use it. */
export class Theatre {
  readonly renderer: WebGLRenderer;
  readonly element: HTMLElement;
  readonly cast: Cast;
  readonly captions = new Captions();
  readonly director = new Director();
  readonly lighting = new Lighting();
  quality = 0; // an index into QUALITIES
  dancers: Dancer[] = [];
  moment?: Moment;
  timeline: Timeline | null = null; // for a technician's console and for benchmarks
  private readonly scene = new Scene();
  private readonly scenery = new Scenery(this.lighting);
  private readonly shadows = new Shadows(MOST_DANCERS);
  private readonly multisampled = !drawsInSoftware(); // on a CPU it more than doubles the cost of a frame
  private readonly edges: Edges;
  private size = "";

  constructor(
    readonly skeleton: Skeleton,
    private readonly staging: Staging,
  ) {
    this.renderer = new WebGLRenderer({
      antialias: this.multisampled,
      alpha: true,
      powerPreference: "high-performance",
    });
    this.renderer.info.autoReset = false; // a frame is several passes
    this.edges = new Edges(this.renderer);
    const canvas = this.renderer.domElement;
    canvas.style.cssText = "display:block;width:100%;height:100%";
    // Chromium paints a canvas that has lost its context white, with a sad face.
    canvas.addEventListener("webglcontextlost", () => (canvas.style.opacity = "0"));
    canvas.addEventListener("webglcontextrestored", () => (canvas.style.opacity = ""));
    this.element = el("div", { className: "theatre" }, canvas, this.captions.canvas);
    this.cast = new Cast(skeleton);
    // For other people's avatars. Together these show a toon's colours as they were painted.
    const key = new DirectionalLight("white", 0.75 * Math.PI);
    key.position.copy(KEY_LIGHT);
    this.scene.add(key, new AmbientLight("white", 0.25 * Math.PI), this.cast.object);
    if (!staging.overlay) this.scene.add(this.scenery.object, this.shadows.object);
    this.scene.updateMatrixWorld();
    this.scene.matrixWorldAutoUpdate = false; // dancers update their own bones, and nothing else moves
  }

  /** Whether the browser has taken the GPU away, as it does when a driver resets. It usually gives it back. */
  get dark(): boolean {
    return this.renderer.getContext().isContextLost();
  }

  async follow(timeline: Timeline | null): Promise<void> {
    this.timeline = timeline;
    this.director.follow(this.staging.overlay ? null : timeline); // a moving camera would slide over the venue's video
    await this.captions.follow(this.staging.lyrics ? timeline : null);
  }

  draw(moment: Moment): void {
    this.advance(moment);
    this.renderer.info.reset();
    this.renderer.render(this.scene, this.director.camera);
    this.edges.finish(this.dancers, this.director.camera, {
      smooth: !this.multisampled && QUALITIES[this.quality].smoothing,
      halo: Boolean(this.staging.overlay) && this.staging.halo !== false,
    });
    this.captions.draw(moment.time);
  }

  /** Move the dancers, the lights and the camera on to a moment. */
  advance(moment: Moment): void {
    const seconds = MathUtils.clamp(moment.clock - (this.moment ?? moment).clock, 0, 1);
    const poses = moment.dancers.slice(0, MOST_DANCERS);
    const quality = { ...QUALITIES[this.quality] };
    quality.reflections &&= !this.staging.overlay && poses.length <= MOST_REFLECTED;
    this.moment = moment;
    this.fit(quality);
    this.lighting.update(moment.lights, seconds);
    this.scenery.update(poses.length, quality.effects, seconds);
    this.cast.rim.value
      .copy(this.lighting.second.value)
      .multiplyScalar(this.staging.overlay ? 0 : RIM * this.lighting.energy.value);
    const area = this.staging.overlay ?? (this.captions.any ? ABOVE_CAPTIONS : WHOLE);
    const isSmall = this.renderer.domElement.height * (area.bottom - area.top) < LIGHT_LEAD_BELOW;
    this.cast.hasLightLead = isSmall && !quality.fineMesh;
    this.dancers = this.cast.call(poses.length).flatMap((dancer, place) => {
      dancer?.dress(quality);
      dancer?.pose(poses[place], seconds, poses.length === 1);
      return dancer ?? [];
    });
    this.shadows.cast(this.dancers);
    this.director.film(this.dancers, moment.time, area, seconds);
  }

  /** What the last frame cost. */
  report(): { triangles: number; calls: number } {
    const { triangles, calls } = this.renderer.info.render;
    return { triangles, calls };
  }

  private fit({ pixels }: Quality): void {
    const [width, height] = [this.element.clientWidth, this.element.clientHeight].map((side) =>
      Math.max(1, side * devicePixelRatio),
    );
    const size = [width, height, pixels].join();
    if (size === this.size) return;
    this.size = size;
    function within(mostPixels: number): [number, number] {
      const scale = Math.min(1, Math.sqrt(mostPixels / (width * height)));
      return [Math.round(width * scale), Math.round(height * scale)];
    }
    this.renderer.setSize(...within(pixels), false);
    this.edges.resize(...within(pixels));
    this.captions.resize(...within(Math.max(pixels, QUALITIES[2].pixels))); // words stay sharp for longer
    this.director.camera.aspect = width / height;
  }
}
