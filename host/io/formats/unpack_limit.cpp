#include "host/io/formats/unpack_limit.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "host/base/error.hpp"
#include "host/base/memory.hpp"
#include "host/io/formats/npy.hpp"
#include "host/io/formats/pbm.hpp"

namespace wl::formats {

void UnpackLimit::count(std::string_view unpacked, std::uint64_t packed_bytes) {
  // Data may unpack to kFreeBytes, and to more if it is no more than kMaxRatio times its size.
  constexpr std::uint64_t kFreeBytes = std::uint64_t{256} << 20;
  constexpr std::uint64_t kMaxRatio = 200;
  // A line takes as long to read as many bytes do, so a flood of short ones must meet the limit sooner.
  constexpr std::uint64_t kBytesPerLineEnd = 32;
  // The empty space of an array packs 1,032 to 1, which is the most that deflate can, and is quick to read.
  constexpr std::uint64_t kArrayBytesPerByte = 6;
  const auto is_line_end = [](char c) { return (c == '\n') | (c == '\r'); };
  if (std::exchange(at_start_, false))
    array_ = unpacked.starts_with(kNpyMagic) || is_pbm(*input::memory_bytes(unpacked));
  weight_ +=
      array_ ? unpacked.size() / kArrayBytesPerByte
             : unpacked.size() + (kBytesPerLineEnd - 1) * std::count_if(unpacked.begin(), unpacked.end(), is_line_end);
  if (weight_ <= std::max(kFreeBytes, kMaxRatio * packed_bytes)) return;
  throw LimitError(
      fmt::format("{} unpacks to more than {} and {} times its size, counting a line end as {} bytes; "
                  "if that is as meant, unpack it first",
                  what_, format_bytes(kFreeBytes), kMaxRatio, kBytesPerLineEnd));
}

}  // namespace wl::formats
