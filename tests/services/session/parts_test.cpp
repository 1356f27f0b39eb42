// The palette: each built-in part is run by the reference, and the user's own go through their files.
#include <gmock/gmock.h>

#include "host/base/error.hpp"
#include "host/io/formats/read.hpp"
#include "tests/services/session/sitting.hpp"
#include "tests/support/process.hpp"
#include "tests/support/reference.hpp"

namespace wl {
namespace {

Cells life_after(const Cells& cells, int generations) { return reference_advance(cells, {}, {}, generations); }

Rect live_box_of(const Cells& cells) { return cells.census().bounds.value().narrow().value(); }

/// How far `cells` move in `period`. Absent if they do not keep their shape.
std::optional<Point> flight_of(const Cells& cells, int period) {
  const Cells later = life_after(cells, period);
  if (later == Cells()) return std::nullopt;
  const Point way{live_box_of(later).left - live_box_of(cells).left, live_box_of(later).top - live_box_of(cells).top};
  return later == cells.moved(way.x, way.y) ? std::optional(way) : std::nullopt;
}

/// The cells of `all` besides those of `part`, which must be among them.
Cells cells_besides(const Cells& all, const Cells& part) {
  Cells rest;
  const Rect box = live_box_of(all);
  for (std::int64_t y = box.top; y < box.bottom; ++y) {
    for (std::int64_t x = box.left; x < box.right; ++x) {
      if (all.get({x, y}) && !part.get({x, y})) rest.set({x, y});
    }
  }
  EXPECT_EQ(rest.census().population + part.census().population, all.census().population);
  return rest;
}

TEST(BuiltinParts, EachIsWhatItClaims) {
  const std::map<std::string_view, Point> ways{{"Glider", {1, 1}}, {"LWSS", {2, 0}},    {"MWSS", {2, 0}},
                                               {"HWSS", {2, 0}},   {"Loafer", {-1, 0}}, {"Copperhead", {0, -1}}};
  for (const BuiltinPart& part : builtin_parts()) {
    SCOPED_TRACE(part.name);
    const Cells cells = part.cells(false);
    if (part.kind == PartKind::Gun) {
      const Cells fired = cells_besides(life_after(cells, part.period), cells);
      EXPECT_EQ(fired.census().population, 5);
      EXPECT_TRUE(flight_of(fired, 4));
      continue;
    }
    EXPECT_EQ(flight_of(cells, part.period), part.kind == PartKind::Ship ? ways.at(part.name) : Point{});
    for (int shorter = 1; shorter < part.period; ++shorter) {
      if (part.period % shorter == 0) {
        EXPECT_FALSE(flight_of(cells, shorter)) << shorter;
      }
    }
    if (part.kind == PartKind::StillLife) {
      EXPECT_EQ(part.description, cells.census().population.get_str() + " cells");
    }
    if (part.period > 1 && part.kind != PartKind::Ship) {
      EXPECT_TRUE(part.description.starts_with("Period " + std::to_string(part.period)));
    }
    if (part.kind != PartKind::Eater && part.kind != PartKind::Reflector) continue;

    EXPECT_EQ(flight_of(cells_besides(part.cells(true), cells), 4), (Point{1, 1}));
    const Cells left = cells_besides(life_after(part.cells(true), 120), cells);
    if (part.kind == PartKind::Eater) {
      EXPECT_EQ(left, Cells());
    } else {
      EXPECT_EQ(left.census().population, 5);
      const bool back = part.description.find("180 degrees") != std::string_view::npos;
      EXPECT_EQ(flight_of(left, 4), (Point{back ? -1 : 1, -1}));
    }
  }
}

TEST(BuiltinParts, Eater2EatsOnFourLanes) {
  const BuiltinPart& eater = *std::ranges::find(builtin_parts(), "Eater 2", &BuiltinPart::name);
  for (const int lane : {-1, 0, 1, 2}) {
    Cells cells = eater.cells(false);
    cells.add(draw(".O./..O/OOO", {lane - 8, -8}));
    EXPECT_EQ(life_after(cells, 60), eater.cells(false)) << lane;
  }
}

class PartsPalette : public testing::Test {
 protected:
  static std::vector<const Part*> search(Sitting& sitting, std::string_view words) {
    sitting.perform({Action::Parts});
    sitting.until([&] { return sitting.session.parts().settled(); });
    return sitting.session.parts().find(words);
  }

  static void place(Sitting& sitting, std::string_view words) {
    const std::vector<const Part*> parts = search(sitting, words);
    sitting.session.place_part(*parts.at(best_part(parts, words)));
    sitting.settle();
    ASSERT_TRUE(sitting.session.editor().floating());
    sitting.drag({0, 0}, {0, 0});
    sitting.settle();
  }

  Scratch scratch;
  UserFiles files{.parts = scratch.path()};
};

TEST_F(PartsPalette, ChoosingOneFloatsIt) {
  Sitting sitting({});
  EXPECT_EQ(search(sitting, "REFLECTORS ").size(), 3);
  EXPECT_EQ(search(sitting, "fishhook").size(), 1);
  place(sitting, "ship");
  EXPECT_EQ(sitting.session.dialog(), Dialog::None);
  EXPECT_EQ(sitting.cells(), draw("OO./O.O/.OO", {-1, -1}));
  sitting.perform({Action::Undo});
  sitting.session.parts().set_with_gliders(true);
  place(sitting, "ea");
  EXPECT_EQ(sitting.cells().census().population, 12);
}

TEST_F(PartsPalette, TheUsersOwnAreOrdinaryFiles) {
  Sitting first({.text = "x = 3, y = 1, rule = WireWorld:T20,20\nABC!"}, {}, files);
  first.perform({Action::SavePart});
  EXPECT_EQ(first.session.dialog(), Dialog::None);
  first.perform({Action::SelectAll, Action::SavePart});
  EXPECT_EQ(first.session.dialog(), Dialog::PartName);
  first.session.editor().select(Rect::centred(10, 10));
  EXPECT_THROW(first.session.save_part(" "), InputError);
  for (int copy = 0; copy < 2; ++copy) first.session.save_part("../A wire\n%s");
  first.session.editor().select(Rect::at({5, 5}, 2, 2));
  first.session.save_part("Nothing");
  first.settle();
  EXPECT_EQ(first.last_notice(), "the selection has no live cells");
  EXPECT_THAT(scratch.names(), testing::ElementsAre("a-wire-s-2.rle", "a-wire-s.rle"));
  EXPECT_EQ(open_pattern(scratch / "a-wire-s.rle").notes.name, "../A wire %s");

  Sitting next({}, {}, files);
  place(next, "a wire");
  EXPECT_EQ(next.rule(), "WireWorld");
  EXPECT_EQ(next.cells(), draw("ABC", {-1, 0}));
  next.session.parts().remove(scratch / "a-wire-s.rle");
  EXPECT_EQ(search(next, "wire").size(), 1);
  EXPECT_THAT(scratch.names(), testing::ElementsAre("a-wire-s-2.rle"));
}

TEST_F(PartsPalette, ABadFileSaysWhyAndHidesNoOther) {
  scratch.write("bad.rle", "x = 1, y = 1, rule = NoSuchRule\no!");
  scratch.write("good.RLE", "3o!");
  scratch.write("huge.rle", std::string(PartLibrary::kMostFileBytes + 1, 'o'));
  Sitting sitting({}, {}, files);
  const std::vector<const Part*> parts = search(sitting, "your parts");
  ASSERT_EQ(parts.size(), 3);
  EXPECT_THAT(parts[0]->description, testing::HasSubstr("NoSuchRule"));
  EXPECT_THROW(sitting.session.place_part(*parts[0]), InputError);
  EXPECT_EQ(parts[1]->picture->census.population, 3);
  EXPECT_THAT(parts[2]->description, testing::HasSubstr("MiB"));
}

}  // namespace
}  // namespace wl
