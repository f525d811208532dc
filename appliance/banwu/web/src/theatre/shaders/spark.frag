varying vec3 place;

void main() {
  vec2 corner = sqrt(abs(place.xy));
  float light = 1. - smoothstep(.75, 1., corner.x + corner.y) + .3 * max(1. - length(place.xy), 0.);
  gl_FragColor = vec4(mix(first, second, mod(floor(place.z + .5), 2.)) + .4, light * (.35 + .45 * energy));
}
