// The vector word of the CPU's kernels: in and out of memory, and the ways to move bits within its lanes.
#pragma once

#include "kernels/simd/gates.hpp"

HWY_BEFORE_NAMESPACE();
namespace wl::WL_SIMD {

using Word = VectorGates::Word;
inline constexpr int kLanes = VectorGates::kLanes;

WL_INLINE Word load(const std::uint64_t* from) { return hn::LoadU(Tag(), from); }
WL_INLINE void store(Word word, std::uint64_t* to) { hn::StoreU(word, Tag(), to); }
// Unlike an assignment, which copies a struct, these leave the value in a register.
WL_INLINE Word load(const Word* from) { return Word{from->raw}; }
WL_INLINE void store(Word word, Word* to) { to->raw = word.raw; }
WL_INLINE Word splat(std::uint64_t bits) { return hn::Set(Tag(), bits); }

/// The bits of `if_set` where `mask` is set, and elsewhere those of `if_clear`.
template <class Gates = VectorGates>
WL_INLINE Word select_bits(Word mask, Word if_set, Word if_clear) {
  if constexpr (Gates::kTernary) {
    return Gates::template lut<0xE2>(if_set, mask, if_clear);
  } else {
    return if_clear ^ (mask & (if_set ^ if_clear));
  }
}

/// Trades the bits of `low` that have bit `Shift` set in their index for the bits of `high` that do not.
template <int Shift>
WL_INLINE void swap_bits(Word& low, Word& high) {
  const Word keep = splat(Shift == 1 ? 0x5555555555555555 : 0x3333333333333333);
  if constexpr (VectorGates::kTernary) {
    const Word old_low = low;
    low = select_bits(hn::Not(keep), hn::ShiftLeft<Shift>(high), low);
    high = select_bits(keep, hn::ShiftRight<Shift>(old_low), high);
  } else {
    const Word differ = (hn::ShiftRight<Shift>(low) ^ high) & keep;
    high = high ^ differ;
    low = low ^ hn::ShiftLeft<Shift>(differ);
  }
}

/// The 64 cells that start `shift` (0 to 63) into `low` and go on in `high`.
WL_INLINE Word funnel(Word low, Word high, int shift) {
#if HWY_TARGET == HWY_AVX3  // Highway rotates only by constants.
  return Word{_mm512_rorv_epi64(select_bits(splat(~std::uint64_t{0} << shift), low, high).raw, splat(shift).raw)};
#else
  return hn::ShiftRightSame(low, shift) | hn::ShiftLeftSame(hn::Add(high, high), 63 - shift);
#endif
}

/// Whether one instruction shifts a word and fills it from another, as in AVX-512's extension VBMI2.
WL_INLINE bool has_double_shift() {
#if HWY_TARGET == HWY_AVX3
  return __builtin_cpu_supports("avx512vbmi2");
#else
  return false;
#endif
}

/// `own` shifted by four bits, and filled with those that the same shift takes out of `beside`.
template <bool Left, bool DoubleShift>
WL_INLINE Word shift_in_nibble(const Word& own, const Word& beside) {
#if HWY_TARGET == HWY_AVX3
  Word cells;  // The intrinsics would need a copy of every kernel, compiled for VBMI2.
  // NOLINTNEXTLINE(bugprone-branch-clone): it cannot compare assembly.
  if constexpr (DoubleShift && Left) {
    asm("vpshldq $4, %2, %1, %0" : "=v"(cells.raw) : "v"(own.raw), "m"(beside.raw));
  } else if constexpr (DoubleShift) {
    asm("vpshrdq $4, %2, %1, %0" : "=v"(cells.raw) : "v"(own.raw), "m"(beside.raw));
  } else {
    cells = hn::RotateRight<Left ? 60 : 4>(select_bits(splat(Left ? std::uint64_t{0xF} << 60 : 0xF), beside, own));
  }
  return cells;
#else
  return Left ? hn::ShiftLeft<4>(own) | hn::ShiftRight<60>(beside) : hn::ShiftRight<4>(own) | hn::ShiftLeft<60>(beside);
#endif
}

}  // namespace wl::WL_SIMD
HWY_AFTER_NAMESPACE();
