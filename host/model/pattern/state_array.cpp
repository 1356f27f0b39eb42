#include "host/model/pattern/state_array.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <vector>

#include "host/model/pattern/read_census.hpp"

#ifdef __SSE2__
#include <emmintrin.h>
#endif

namespace wl {
namespace {

static_assert(std::endian::native == std::endian::little, "the first of eight states is the lowest byte of a word");

/// Both directions go along a row of the array and across this many blocks, which stay in the cache meanwhile.
constexpr std::int64_t kBlocksAcross = 256;

/// The states of a block's row.
using StateRow = std::array<State, kBlockSide>;

std::uint64_t packed_plane(const State* row, std::size_t plane) {
  std::uint64_t bits = 0;
#ifdef __SSE2__
  // The plane's bit goes to the top of its byte, from where one instruction gathers sixteen.
  const __m128i shift = _mm_cvtsi32_si128(7 - static_cast<int>(plane));
#pragma GCC unroll 4
  for (int x = 0; x < kBlockSide; x += 16) {
    __m128i sixteen;
    std::memcpy(&sixteen, row + x, 16);
    bits |= static_cast<std::uint64_t>(_mm_movemask_epi8(_mm_sll_epi64(sixteen, shift))) << x;
  }
#else
  constexpr std::uint64_t kLowBitOfEachByte = 0x0101010101010101;
#pragma GCC unroll 8
  for (int x = 0; x < kBlockSide; x += 8) {
    std::uint64_t eight = 0;
    std::memcpy(&eight, row + x, 8);
    // The product gathers the eight bits in its top byte.
    bits |= ((((eight >> plane) & kLowBitOfEachByte) * 0x0102040810204080) >> 56) << x;
  }
#endif
  return bits;
}

/// Each bit of a byte as the low bit of a byte of a word.
constexpr auto kSpreadBits = [] {
  std::array<std::uint64_t, 256> table{};
  for (std::uint64_t byte = 0; byte < table.size(); ++byte) {
    for (int bit = 0; bit < 8; ++bit) table[byte] |= ((byte >> bit) & 1) << (8 * bit);
  }
  return table;
}();

void add_plane_to_row(std::uint64_t bits, std::size_t plane, State* row) {
#pragma GCC unroll 8
  for (int x = 0; x < kBlockSide; x += 8) {
    std::uint64_t eight = 0;
    std::memcpy(&eight, row + x, 8);
    eight |= kSpreadBits[(bits >> x) & 0xFF] << plane;
    std::memcpy(row + x, &eight, 8);
  }
}

State highest_of(std::span<const State> states) {
  using Sixteen = State __attribute__((vector_size(16)));
  Sixteen lanes{};
  for (; states.size() >= sizeof lanes; states = states.subspan(sizeof lanes)) {
    Sixteen next;
    std::memcpy(&next, states.data(), sizeof next);
    lanes = next > lanes ? next : lanes;
  }
  State highest = 0;
  // Unrolled, or else `lanes` is kept in memory, which makes the loop above four times slower.
#pragma GCC unroll 16
  for (std::size_t lane = 0; lane < sizeof lanes; ++lane) highest = std::max(highest, State{lanes[lane]});
  for (const State state : states) highest = std::max(highest, state);
  return highest;
}

std::int64_t index_in_array(const Rect& rect, std::int64_t x, std::int64_t y) {
  return (y - rect.top) * rect.width() + (x - rect.left);
}

/// `band` are blocks of one row of corners, whose cells all lie in `region`.
void unpack_band(std::span<const Block> band, const Rect& region, State* states) {
  const std::int64_t top = band.front().corner.y;
  for (std::int64_t y = std::max(top, region.top); y < std::min(top + kBlockSide, region.bottom); ++y) {
    for (const Block& block : band) {
      const std::uint64_t bits = block.rows[y - top];
      if (bits == 0) continue;
      const std::int64_t left = std::max(block.corner.x, region.left);
      const std::int64_t count = std::min(block.corner.x + kBlockSide, region.right) - left;
      State* const row = states + index_in_array(region, left, y);
      if (count == kBlockSide) {
        add_plane_to_row(bits, block.plane, row);
        continue;
      }
      StateRow part{};
      std::copy_n(row, count, part.begin());
      add_plane_to_row(bits >> (left - block.corner.x), block.plane, part.data());
      std::copy_n(part.begin(), count, row);
    }
  }
}

}  // namespace

StateArray::StateArray(std::span<const State> states, const Rect& rect)
    : states_(states), rect_(rect), highest_(highest_of(states)) {}

Census StateArray::census() const { return read_census(*this); }

void StateArray::read(const Rect& region, const BlockSink& sink) const {
  const Rect wanted = region.clipped(rect_);
  const auto planes = static_cast<std::size_t>(std::bit_width(highest_));
  if (wanted.empty() || planes == 0) return;
  std::vector<Block> blocks;
  const auto pack = [&](Point corner) {
    const Rect area = wanted.clipped(Rect::at(corner, kBlocksAcross * kBlockSide, kBlockSide));
    blocks.clear();
    for (std::int64_t x = corner.x; x < area.right; x += kBlockSide) {
      for (std::size_t plane = 0; plane < planes; ++plane) blocks.push_back({{x, corner.y}, {}, plane});
    }
    for (std::int64_t y = area.top; y < area.bottom; ++y) {
      for (Block& block : blocks) {
        const std::int64_t left = std::max(block.corner.x, area.left);
        const std::int64_t count = std::min(block.corner.x + kBlockSide, area.right) - left;
        const State* const row = states_.data() + index_in_array(rect_, left, y);
        if (count == kBlockSide) {
          block.rows[y - corner.y] = packed_plane(row, block.plane);
          continue;
        }
        StateRow part{};
        std::copy_n(row, count, part.begin());
        block.rows[y - corner.y] = packed_plane(part.data(), block.plane) << (left - block.corner.x);
      }
    }
    std::erase_if(blocks, [](const Block& block) { return block.empty(); });
    if (!blocks.empty()) sink(blocks);
  };
  const Point first = Block::corner_of({wanted.left, wanted.top});
  for (std::int64_t y = first.y; y < wanted.bottom; y += kBlockSide) {
    for (std::int64_t x = first.x; x < wanted.right; x += kBlocksAcross * kBlockSide) pack({x, y});
  }
}

void read_states(const CellSource& source, const Rect& region, std::span<State> states) {
  if (region.empty()) return;
  std::ranges::fill(states, State{0});
  source.read(region, [&](std::span<const Block> blocks) {
    while (!blocks.empty()) {
      const std::size_t most = std::min<std::size_t>(blocks.size(), kBlocksAcross);
      std::size_t count = 1;
      while (count < most && blocks[count].corner.y == blocks.front().corner.y) ++count;
      unpack_band(blocks.first(count), region, states.data());
      blocks = blocks.subspan(count);
    }
  });
}

}  // namespace wl
