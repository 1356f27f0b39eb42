#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

#include "kernels/common/tile.hpp"

namespace wl {

/// Zeroed memory for some tiles, straight from the kernel, so that a page costs nothing until it is touched.
class TileChunk {
 public:
  /// Room for from 1 to `most` tiles: the more, the more that the pool has already. Throws LimitError.
  TileChunk(std::size_t tile_bytes, std::size_t have, std::size_t most);

  [[nodiscard]] std::size_t tiles() const { return tiles_; }
  [[nodiscard]] std::uint64_t* words() const { return static_cast<std::uint64_t*>(start_.get()); }

 private:
  struct Unmap {
    std::size_t bytes;
    void operator()(void* start) const;
  };

  std::size_t tiles_;
  std::unique_ptr<void, Unmap> start_;
};

/// A pool of CPU tiles. It grows in chunks, so nothing is ever copied, and tiles stay where they are. A Tile has a
/// member `words`, which points to its cells.
template <class Tile>
class TileStore {
 public:
  /// It never maps room for more than `most_tiles` that were not asked for.
  TileStore(std::size_t tile_bytes, std::size_t most_tiles) : tile_bytes_(tile_bytes), most_tiles_(most_tiles) {}

  /// Makes the slots below `slots` usable. Throws LimitError if the system has no more memory.
  void reserve(std::size_t slots) {
    const std::size_t tile_words = tile_bytes_ / sizeof(std::uint64_t);
    while (tiles_.size() < slots) {
      TileChunk cells(tile_bytes_, tiles_.size(), std::max(most_tiles_, slots) - tiles_.size());
      std::uint64_t* words = cells.words();
      std::vector<Tile> tiles(cells.tiles());
      for (Tile& tile : chunks_.emplace_back(Chunk{std::move(cells), std::move(tiles)}).tiles) {
        tile.words = words;
        words += tile_words;
        tiles_.push_back(&tile);
      }
    }
  }

  [[nodiscard]] Tile& operator[](Slot slot) const { return *tiles_[slot]; }

 private:
  struct Chunk {
    TileChunk cells;
    std::vector<Tile> tiles;
  };

  std::size_t tile_bytes_;
  std::size_t most_tiles_;
  std::vector<Chunk> chunks_;
  std::vector<Tile*> tiles_;
};

}  // namespace wl
