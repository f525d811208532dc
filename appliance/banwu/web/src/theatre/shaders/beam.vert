// A beam is a fan that swings from a lamp behind the dancers. `position` is (across, along, which lamp from -1 to 1).
varying vec3 place;

void main() {
  float lamp = position.z;
  float lean = -lamp * .28 + sin(drift * TURN * 16. + abs(lamp) * 3.) * (.12 + .2 * energy) * sign(lamp);
  vec2 fan = vec2(position.x * (.03 + position.y * .55), -position.y * 5.2);
  vec2 swung = vec2(fan.x * cos(lean) - fan.y * sin(lean), fan.x * sin(lean) + fan.y * cos(lean));
  place = vec3(position.x * (.03 + position.y * .55), position.y, lamp);
  vec3 world = vec3((vec2(lamp * 3.9, 4.1) + swung) * size, -3.4 - abs(lamp) * .3);
  gl_Position = projectionMatrix * viewMatrix * vec4(world, 1.);
}
