uniform sampler2D lit;
uniform vec2 terminator; // where shade ends and light begins
uniform vec3 rim;
varying vec3 tone;
#ifndef OUTLINE
  varying vec2 spot;
  varying vec3 tint;
#endif

const float SHARPEN = -.8; // mip levels; eyes are few pixels on a screen, and must stay bright

void main() {
  #ifdef OUTLINE
    gl_FragColor = vec4(tone, 1.);
  #else
    vec3 colour = texture2D(lit, spot, SHARPEN).rgb;
    #ifdef SHADED
      float light = gl_FrontFacing ? smoothstep(terminator.x, terminator.y, tone.x) : 0.;
      colour *= mix(tint * mix(vec3(RICHNESS), vec3(1.), colour), vec3(1.), light);
    #endif
    float edge = gl_FrontFacing ? smoothstep(.55, .85, tone.y) * clamp(tone.z, 0., 1.) : 0.;
    gl_FragColor = vec4(1. - (1. - colour) * (1. - rim * edge), 1.);
  #endif
}
