// Stars that float up behind the dancers. `position` is (corner, corner, which star).
varying vec3 place;

void main() {
  float star = position.z, rise = fract(chance(star) + drift * (4. + floor(chance(star + .3) * 5.)));
  vec3 world = vec3((chance(star + .1) - .5) * 9. * size, rise * 4. * size, -2.9 - chance(star + .2) * 1.4);
  world.x += sin(drift * TURN * 10. + star) * .15;
  vec4 seen = viewMatrix * vec4(world, 1.);
  seen.xy += position.xy * (.03 + .11 * pow(chance(star + .4), 3.)) * size * sin(rise * TURN / 2.);
  place = position;
  gl_Position = projectionMatrix * seen;
}
