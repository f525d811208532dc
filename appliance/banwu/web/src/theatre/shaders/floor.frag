#ifdef SHARP
  centroid varying vec3 glow, tint;
  centroid varying vec2 place, arc;
  const float DASHES = 30.;
#else
  centroid varying vec4 colour;
#endif

void main() {
  #ifdef SHARP
    float reach = length(place);
    float along = 1. - smoothstep(.234, .266, abs(fract(arc.x / arc.y * DASHES + .25) - .5));
    float across = 1. - smoothstep(.02, .035, abs(reach - PODIUM_RADIUS + .1));
    gl_FragColor = withPodium(glow, tint, reach);
    gl_FragColor.rgb += second * along * across * brightness() * .5 * effects;
  #else
    gl_FragColor = colour;
  #endif
}
