// `position` is (reach from the podium's centre, turns round it, 1).
#ifdef SHARP
  centroid varying vec3 glow, tint;
  centroid varying vec2 place, arc; // `arc` is as on the wall
#else
  centroid varying vec4 colour;
#endif

void main() {
  vec2 at = onFloor(position.x, position.y);
  float reach = length(at);
  vec3 hue = mix(second, first, smoothstep(-2., 2., at.x));
  vec3 light = mix(hue, vec3(.62, .5, 1.), .45) * (.17 + .62 * exp(-reach * reach * .8));
  #ifdef SHARP
    glow = light;
    tint = hue;
    place = at;
    arc = vec2(position.y + drift * 2., 1.) * reach;
  #else
    colour = withPodium(light, hue, reach);
  #endif
  gl_Position = projectFloor(at, projectionMatrix);
}
