#pragma once

#include <cstdint>
#include <string_view>

namespace wl::formats {

/// Stops packed data that grows out of all proportion to its size.
class UnpackLimit {
 public:
  /// `what` is for the message: "the gzip stream". It must outlive this.
  explicit UnpackLimit(std::string_view what) : what_(what) {}

  /// Call it before the first bytes of each file that is unpacked, if there are several.
  void start_file() { at_start_ = true; }

  /// Counts some more of what has been unpacked from `packed_bytes`. Throws LimitError.
  void count(std::string_view unpacked, std::uint64_t packed_bytes);

 private:
  std::string_view what_;
  std::uint64_t weight_ = 0;
  bool at_start_ = true;
  bool array_ = false;
};

}  // namespace wl::formats
