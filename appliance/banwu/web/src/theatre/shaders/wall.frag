centroid varying vec3 colour;
#ifdef SHARP
  centroid varying vec3 tint, place;
  centroid varying vec2 arc;
  const float BULBS = 60., BULB_REACH = 1.74;
#endif

void main() {
  #ifdef SHARP
    float reach = length(place.xy), blur = place.z;
    vec2 fromBulb = vec2((fract(arc.x / arc.y * BULBS) - .5) * TURN * BULB_REACH / BULBS, reach - BULB_REACH);
    float bulb = neon(length(fromBulb), .016) * brightness() * .7 * effects / blur;
    gl_FragColor = vec4(withGate(colour, tint, reach, blur) + (second + .35) * bulb, 1.);
  #else
    gl_FragColor = vec4(colour, 1.);
  #endif
}
