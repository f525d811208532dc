import { el } from "../dom";

const SOFTWARE_RENDERERS = /swiftshader|llvmpipe|softpipe|basic render/i;

/** Whether WebGL is drawn by the CPU. It takes a context to ask, since a context's options cannot be changed. */
export function drawsInSoftware(): boolean {
  const gl = el("canvas", { width: 1, height: 1 }).getContext("webgl2");
  const names = gl?.getExtension("WEBGL_debug_renderer_info");
  const renderer = gl && names ? String(gl.getParameter(names.UNMASKED_RENDERER_WEBGL)) : "";
  gl?.getExtension("WEBGL_lose_context")?.loseContext();
  return SOFTWARE_RENDERERS.test(renderer);
}
