#include <skinning_pars_vertex>
#include <morphtarget_pars_vertex>
attribute vec3 shadeTint;
attribute vec4 hull; // the colour in shade, and the outline's share of its full width
uniform float outline;
uniform vec3 light, ink;
varying vec3 tone; // an outline's colour; or how lit the skin is, how near its edge, and which edge
#ifndef OUTLINE
  varying vec2 spot;
  varying vec3 tint;
#endif

// Most vertices follow one bone or two, and fetching a bone is most of a vertex's cost on a CPU.
mat4 skinning() {
  mat4 blend = getBoneMatrix(skinIndex.x) * skinWeight.x;
  if (skinWeight.y > 0.) blend += getBoneMatrix(skinIndex.y) * skinWeight.y;
  if (skinWeight.z > 0.) blend += getBoneMatrix(skinIndex.z) * skinWeight.z;
  if (skinWeight.w > 0.) blend += getBoneMatrix(skinIndex.w) * skinWeight.w;
  return blend;
}

void main() {
  #include <begin_vertex>
  #include <morphtarget_vertex>
  mat4 skin = skinning();
  vec4 seen = modelViewMatrix * (bindMatrixInverse * (skin * (bindMatrix * vec4(transformed, 1.))));
  vec3 facing = normalize(normalMatrix * (bindMatrixInverse * (skin * (bindMatrix * vec4(normal, 0.)))).xyz);
  float turnedAway = dot(facing, normalize(seen.xyz));
  #ifdef OUTLINE
    seen.xyz += facing * outline * hull.a;
    seen.z -= outline * 1.5; // so that locks of hair which nearly touch do not speckle each other
    // Where the hull is seen squarely it is no outline, but the inside of a skirt or a sleeve.
    tone = hull.rgb * mix(ink, vec3(1.), smoothstep(.6, .85, turnedAway));
  #else
    spot = uv;
    tint = shadeTint;
    tone = vec3(dot(facing, light), 1. + turnedAway, facing.x);
  #endif
  gl_Position = projectionMatrix * seen;
}
