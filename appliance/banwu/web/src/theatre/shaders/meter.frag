varying vec4 cell;

void main() {
  float row = floor(cell.y);
  float lamp = min((.38 - abs(cell.x)) / .06, 1.) * clamp((.36 - abs(cell.y - row - .5)) / .1, 0., 1.);
  float light = .04 + .6 * brightness() * smoothstep(0., 3., cell.z - row);
  gl_FragColor = vec4(mix(first, second, min(row / 18., 1.)), lamp * light / cell.w);
}
