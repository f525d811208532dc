varying vec3 place;

void main() {
  float across = abs(place.x) / (.03 + place.y * .55);
  float light = (1. - smoothstep(.45, 1., across)) * (1. - smoothstep(0., 1., place.y));
  vec3 colour = mix(first, second, step(.5, fract(abs(place.z) * 1.4)));
  gl_FragColor = vec4(colour + .12, light * (.07 + .24 * energy + .08 * pulse));
}
