#version 330 core
// Colours a newly painted frame, one fragment a sample. Alpha is the sample's memory from frame to frame:
//
//   0 ............ kTrail   kTrail + kGap ............ 1
//   long dead   just died   just born         long alive

uniform sampler2D shades;
uniform sampler2D activity;  // Green is the heat, as activity.frag leaves it.
uniform sampler2D palette;   // The colour of a tone.
uniform sampler2D previous;  // This shader's last result.
uniform ivec2 size;          // The texels of `shades` that are in use.
uniform ivec2 previous_size;
uniform ivec2 shift;         // From a sample to the same cells in `previous`.
uniform float fade;          // The share of a trail that this frame takes away: 0 if time stood still.
uniform float ageing;        // How far a cell's tone sinks as it ages.
uniform float glow;          // How much to brighten and widen what stands alone, from 0 to 1.
uniform float sparse_octave;  // These three are the frame's Shading; see host/services/session/shading.hpp.
uniform float slope;
uniform float dimmest;
uniform float state_tones;  // How many of the palette's tones each state has.
uniform vec3 background;
uniform vec3 trail_colour;
uniform vec3 halo_colour;
uniform vec3 still_colour;
uniform vec3 low_heat;
uniform vec3 middle_heat;
uniform vec3 high_heat;

out vec4 result;

const float kTrail = 0.75;
const float kGap = 0.05;
const float kBorn = kTrail + kGap;

bool inside(ivec2 at, ivec2 used) { return all(greaterThanEqual(at, ivec2(0))) && all(lessThan(at, used)); }

float next_memory(ivec2 at, bool alive) {
#ifdef MEMORY
  if (inside(at, previous_size)) {
    float memory = texelFetch(previous, at, 0).a;
    bool was_alive = memory > kTrail + kGap / 2.0;
    bool edited = fade == 0.0 && alive != was_alive;
    if (!edited && alive) return was_alive ? min(memory + fade, 1.0) : kBorn;
    if (!edited) return max(min(memory, kTrail) - fade * kTrail, 0.0);
  }
#endif
  return alive ? 1.0 : 0.0;
}

int shade_at(ivec2 at) { return int(texelFetch(shades, clamp(at, ivec2(0), size - 1), 0).r * 65535.0 + 0.5); }

ivec4 shades_beside(ivec2 at) {
  return ivec4(shade_at(at - ivec2(1, 0)), shade_at(at + ivec2(1, 0)), shade_at(at - ivec2(0, 1)), shade_at(at + ivec2(0, 1)));
}

float strength_of(int shade) {
#if !defined(DENSITY)
  return dimmest;
#elif defined(STATES)
  // The high byte of a shade is its density, and the low byte its state.
  return clamp(dimmest + slope * (log2(float(max(shade >> 8, 1)) / 255.0) - sparse_octave), dimmest, 1.0);
#else
  return clamp(dimmest + slope * (log2(float(max(shade, 1)) / 65535.0) - sparse_octave), dimmest, 1.0);
#endif
}

float tone_of(int shade, float strength) {
#ifdef STATES
  return (float(max((shade & 255) - 1, 0)) * state_tones + max(round(state_tones * strength), 1.0)) / 255.0;
#else
  return strength;
#endif
}

vec3 colour_of(float tone) { return texelFetch(palette, ivec2(tone * 255.0 + 0.5, 0), 0).rgb; }

#ifdef STATES
// A trail is a faint copy of the colour that was there, and fades with its memory.
vec3 trail_at(ivec2 at, float memory) {
  if (memory == 0.0) return background;
  vec4 before = texelFetch(previous, at, 0);
  float kept = memory / min(before.a, kTrail);
  return mix(background, before.rgb, (before.a > kTrail + kGap / 2.0 ? 0.14 : 1.0) * kept * kept);
}
#endif

#ifdef ACTIVITY
float heat_at(ivec2 at) { return texelFetch(activity, clamp(at, ivec2(0), size - 1), 0).g; }

// Life that stands still is grey, and change shines over it.
void main() {
  ivec2 at = ivec2(gl_FragCoord.xy);
  int shade = shade_at(at);
  float heat = heat_at(at);
#ifdef GLOW
  // Far out, what happens in one sample must still catch the eye.
  float beside = max(max(heat_at(at - ivec2(1, 0)), heat_at(at + ivec2(1, 0))),
                     max(heat_at(at - ivec2(0, 1)), heat_at(at + ivec2(0, 1))));
  heat = max(heat, beside * beside * 0.8);
#endif
  vec3 ground = shade > 0 ? mix(background, still_colour, 0.3 + 0.7 * strength_of(shade)) : background;
#ifndef DENSITY
  if (shade == 0) heat *= 0.3;  // Single cells keep their shapes.
#endif
  // The same stops as `heat_colour`.
  vec3 colour = mix(ground, low_heat, min(heat * 3.0, 1.0));
  colour = mix(colour, middle_heat, clamp(heat * 3.0 - 1.0, 0.0, 1.0));
  result = vec4(mix(colour, high_heat, max(heat * 3.0 - 2.0, 0.0)), 0.0);
}
#else
void main() {
  ivec2 at = ivec2(gl_FragCoord.xy);
  int shade = shade_at(at);
  float memory = next_memory(at + shift, shade > 0);
  float strength = strength_of(shade);
#if !defined(DENSITY) && !defined(STATES)
  strength *= 1.0 - ageing * max(memory - kBorn, 0.0) / (1.0 - kBorn);
#endif
#ifdef STATES
  vec3 ground = shade > 0 ? background : trail_at(at + shift, memory);
#else
  float trail = memory / kTrail;
  vec3 ground = mix(background, trail_colour, 0.6 * trail * trail);
#endif

#ifdef GLOW
  // Far out, a glider is one dim sample. Light it up, and give it a halo, as a map does a small town.
  ivec4 others = shades_beside(at);
  float beside = dot(vec4(sign(others)), vec4(1.0));
  float alone = glow * (1.0 - smoothstep(1.0, 3.0, beside));
  strength = max(strength, 0.75 * alone);
#ifdef STATES
  // A halo over a trail would become part of it.
  vec3 halo = colour_of(tone_of(max(max(others.x, others.y), max(others.z, others.w)), 1.0));
  if (memory == 0.0) ground = mix(ground, halo, 0.25 * alone * sign(beside));
#else
  ground = mix(ground, halo_colour, 0.4 * alone * sign(beside));
#endif
#endif
  result = vec4(shade > 0 ? colour_of(tone_of(shade, strength)) : ground, memory);
}
#endif
