varying vec3 place, colour;

void main() {
  gl_FragColor = vec4(colour * neon(length(place.xy) - place.z, .013), 1.);
}
