// What a client may ask for. docs/browser-protocol.md states these.
#pragma once

#include <cstddef>
#include <cstdint>

namespace wl::live {

inline constexpr int kViewSide = 4096;
inline constexpr int kViewPixels = 1 << 22;
/// Enough for the middle of a screen at the farthest zoom.
inline constexpr std::size_t kDigits = 2600;
/// An opened board's generation and coordinates are within 2 to this power, so that a `view` can name all of it.
inline constexpr std::size_t kBoardBits = 8000;
inline constexpr std::size_t kStrokePoints = 1024;
inline constexpr std::int64_t kStrokeCells = 1 << 16;
inline constexpr std::size_t kDownloadBytes = std::size_t{32} << 20;
inline constexpr std::int64_t kSoupSide = 1 << 14;

inline constexpr int kUpdatesPerSecond = 60;
inline constexpr std::uint64_t kUnacknowledgedUpdates = 2;
inline constexpr std::size_t kWaitingCommands = 256;
inline constexpr std::size_t kWaitingBytes = std::size_t{64} << 20;

}  // namespace wl::live
