#version 330 core
// Keeps the heat of each sample: how much its shade has changed in the last few frames. Red is the shade, for the next
// frame to compare with, and green is the heat. host/services/session/activity.hpp describes the uniforms.

uniform sampler2D shades;
uniform sampler2D previous;  // This shader's last result.
uniform vec2 previous_size;  // 0 if none of it is kept.
uniform float scale;
uniform vec2 offset;
uniform float unit;
uniform float most;
uniform float warming;  // The share of the way to a new heat that one frame goes, up and down.
uniform float cooling;

out vec4 result;

float heat_between(int from, int to) {
#ifdef STATES
  // A signal in a wire changes the state, in the low byte, and not the density.
  float least = (from & 255) != (to & 255) ? 0.8 : 0.0;
  float change = float(abs((from >> 8) - (to >> 8)) * 257);
#else
  float least = 0.0;
  float change = float(abs(from - to));
#endif
  return clamp(log2(1.0 + change / unit) / log2(1.0 + most), least, 1.0);
}

void main() {
  float shade = texelFetch(shades, ivec2(gl_FragCoord.xy), 0).r;
  vec2 at = gl_FragCoord.xy * scale + offset;
  float heat = 0.0;
  if (all(greaterThanEqual(at, vec2(0.0))) && all(lessThan(at, previous_size))) {
    vec2 before = texelFetch(previous, ivec2(at), 0).rg;
    float now = warming > 0.0 ? heat_between(int(before.r * 65535.0 + 0.5), int(shade * 65535.0 + 0.5)) : 0.0;
    heat = mix(before.g, now, now > before.g ? warming : cooling);
  }
  result = vec4(shade, heat, 0.0, 1.0);
}
