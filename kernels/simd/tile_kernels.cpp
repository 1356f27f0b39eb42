// Compiled once for each instruction set.
#include "kernels/simd/tile_kernels.hpp"

#include <algorithm>
#include <new>

#include "kernels/simd/blocks.hpp"
#include "kernels/simd/step_strips.hpp"
#include "kernels/simd/step_windows.hpp"

HWY_BEFORE_NAMESPACE();
namespace wl::WL_SIMD {

/// Hides a value from the optimiser, at no cost.
template <class Raw>
WL_INLINE void make_opaque(Raw& raw) {
  if constexpr (sizeof(Raw) == sizeof(std::uint64_t)) {  // NOLINT(bugprone-branch-clone): it cannot compare assembly.
    asm volatile("" : "+r"(raw));
  } else {
#if defined(__aarch64__)
    asm volatile("" : "+w"(raw));
#elif defined(__x86_64__)
    asm volatile("" : "+v"(raw));
#endif
  }
}

template <class Gates>
double spin_gates(std::uint64_t rounds) {
  constexpr int kChains = 12;  // More than any core's latency times its pipes.
  constexpr int kRepeats = 4;
  Word other = splat(rounds);
  Word chains[kChains];
#pragma GCC unroll 12
  for (int i = 0; i < kChains; ++i) chains[i] = splat(i);
  for (std::uint64_t round = 0; round < rounds; ++round) {
#pragma GCC unroll 48
    for (int i = 0; i < kChains * kRepeats; ++i) {
      Word& chain = chains[i % kChains];
      if constexpr (Gates::kTernary) {
        chain = Gates::template lut<0x96>(chain, other, other);
      } else {
        chain = chain ^ other;
      }
      make_opaque(chain.raw);
    }
  }
  return static_cast<double>(rounds) * kChains * kRepeats;
}

extern const TileKernels kTileKernels;
const TileKernels kTileKernels{step_strips,  step_window,           step_square, spin_gates<VectorGates>,
                               kLanes * 64,  VectorGates::kTernary, fill_soup,   count_block,
                               count_squares};

}  // namespace wl::WL_SIMD
HWY_AFTER_NAMESPACE();
