#include "host/io/formats/cropping.hpp"

#include <array>
#include <map>
#include <vector>

#include "host/model/pattern/quadtree.hpp"
#include "host/model/pattern/read_census.hpp"

namespace wl::formats {
namespace {

class CellsInRegion final : public CellSource {
 public:
  CellsInRegion(const CellSource& source, const Rect& region) : source_(source), region_(region) {}

  [[nodiscard]] Census census() const override { return read_census(*this); }

  void read(const Rect& region, const BlockSink& sink) const override {
    if (const Rect part = region.clipped(region_); !part.empty()) source_.read(part, sink);
  }

 private:
  const CellSource& source_;
  Rect region_;
};

/// Each edge of the region runs through one row or column of the squares of a level. So what is left of a square
/// depends only on its node and on which edges cut it, and there are at most 16 such parts of each node.
class TreeCropper {
 public:
  /// `region` lies within the root.
  TreeCropper(const Quadtree& tree, const BigRect& region)
      : tree_(tree),
        edges_{BigInt(region.x - tree.x), BigInt(region.x - tree.x + region.width - 1), BigInt(region.y - tree.y),
               BigInt(region.y - tree.y + region.height - 1)} {}

  Quadtree crop() {
    const Part whole{tree_.root, 0b1111};
    parts_[whole] = 0;
    // Children come before their parents, so one sweep down finds the parts, and one sweep up makes them.
    for (auto part = parts_.end(); part != parts_.begin();) {
      const Part parent = (--part)->first;
      if (tree_.nodes[parent.first].level == Quadtree::kLeafLevel) continue;
      for (int quadrant = 0; quadrant < 4; ++quadrant) {
        if (const Part child = child_of(parent, quadrant); child.first != 0) parts_[child] = 0;
      }
    }
    for (auto& [part, made] : parts_) made = make(part);
    result_.root = parts_[whole];
    result_.x = tree_.x;
    result_.y = tree_.y;
    return std::move(result_);
  }

 private:
  /// A node, and a bit for each of `edges_` that cuts it.
  using Part = std::pair<Quadtree::NodeId, unsigned>;

  [[nodiscard]] Part child_of(const Part& parent, int quadrant) const {
    const Quadtree::Node& node = tree_.nodes[parent.first];
    unsigned cuts = 0;
    for (std::size_t edge = 0; edge < edges_.size(); ++edge) {
      if ((parent.second >> edge & 1) == 0) continue;
      const int half = edge < 2 ? quadrant % 2 : quadrant / 2;
      const int edge_half = mpz_tstbit(edges_[edge].get_mpz_t(), node.level - 1);
      if (edge % 2 == 0 ? half < edge_half : half > edge_half) return {0, 0};
      if (half == edge_half) cuts |= 1U << edge;
    }
    return {node.children[quadrant], cuts};
  }

  [[nodiscard]] std::uint64_t leaf_mask(unsigned cuts) const {
    const auto edge = [&](std::size_t index, unsigned long uncut) {
      return (cuts >> index & 1) != 0 ? mpz_fdiv_ui(edges_[index].get_mpz_t(), 8) : uncut;
    };
    const std::uint64_t row = (0xFFU << edge(0, 0)) & (0xFFU >> (7 - edge(1, 7)));
    std::uint64_t mask = 0;
    for (unsigned long y = edge(2, 0); y <= edge(3, 7); ++y) mask |= row << (8 * y);
    return mask;
  }

  Quadtree::NodeId make(const Part& part) {
    Quadtree::Node node = tree_.nodes[part.first];
    if (node.level == Quadtree::kLeafLevel) {
      const std::uint64_t mask = leaf_mask(part.second);
      if ((node.leaf & mask) == 0) return 0;
      Quadtree::LeafPlanes planes = tree_.planes_of(node);
      for (std::uint64_t& plane : planes) plane &= mask;
      node = result_.make_leaf(planes);
    } else {
      for (int quadrant = 0; quadrant < 4; ++quadrant) {
        const Part child = child_of(part, quadrant);
        node.children[quadrant] = child.first == 0 ? 0 : parts_.at(child);
      }
      if (node.children == Quadtree::Node().children) return 0;
    }
    result_.nodes.push_back(node);
    return static_cast<Quadtree::NodeId>(result_.nodes.size() - 1);
  }

  const Quadtree& tree_;
  std::array<BigInt, 4> edges_;  // The first and last column, and the first and last row, from the root's corner.
  std::map<Part, Quadtree::NodeId> parts_;
  Quadtree result_;
};

}  // namespace

std::shared_ptr<const CellSource> cropped_cells(const CellSource& source, const BigRect& region) {
  constexpr std::int64_t kMostCellsReadInPlace = std::int64_t{1} << 26;
  const bool small = region.narrow() && region.width * region.height <= kMostCellsReadInPlace;
  const std::shared_ptr<const Quadtree> tree = small ? nullptr : source.tree();
  if (!tree) {
    const std::optional<BigRect> near = common_part(region, BigRect::from(Rect::everything()));
    return std::make_shared<CellsInRegion>(source, near ? near->narrow().value_or(Rect()) : Rect());
  }
  const BigInt side = BigInt(1) << tree->nodes[tree->root].level;
  const std::optional<BigRect> inside = common_part(region, {tree->x, tree->y, side, side});
  return std::make_shared<Quadtree>(inside && tree->root != 0 ? TreeCropper(*tree, *inside).crop() : Quadtree());
}

}  // namespace wl::formats
