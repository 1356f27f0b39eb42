#include "host/services/session/builtin_parts.hpp"

#include <array>

#include "host/io/formats/read.hpp"

namespace wl {
namespace {

/// Two phases of the glider that flies to the south-east.
constexpr std::string_view kGliderRle = "bo$2bo$3o!";
constexpr std::string_view kOtherGliderRle = "o$b2o$2o!";

// clang-format off
constexpr auto kBuiltinParts = std::to_array<BuiltinPart>({
    {PartKind::Ship, "Glider", "Flies to the south-east at c/4", kGliderRle, 4},
    {PartKind::Ship, "LWSS", "The lightweight spaceship. Flies to the east at c/2", "o2bo$4bo$o3bo$b4o!", 4},
    {PartKind::Ship, "MWSS", "The middleweight spaceship. Flies to the east at c/2", "2bo$o3bo$5bo$o4bo$b5o!", 4},
    {PartKind::Ship, "HWSS", "The heavyweight spaceship. Flies to the east at c/2", "2b2o$o4bo$6bo$o5bo$b6o!", 4},
    {PartKind::Ship, "Loafer", "Flies to the west at c/7", "b2o2bob2o$o2bo2b2o$bobo$2bo$8bo$6b3o$5bo$6bo$7b2o!", 7},
    {PartKind::Ship, "Copperhead", "Flies to the north at c/10",
     "b2o2b2o$3b2o$3b2o$obo2bobo$o6bo2$o6bo$b2o2b2o$2b4o2$3b2o$3b2o!", 10},

    {PartKind::Eater, "Eater 1", "The fishhook. Eats a glider from the north-west",
     "2o$obo$2bo$2b2o!", 1, kGliderRle, {-6, -6}},
    {PartKind::Eater, "Eater 2", "Eats a glider from the north-west, on any of four lanes",
     "2obo$2ob3o$6bo$2ob3o$bobo$bobo$2bo!", 1, kGliderRle, {-6, -6}},
    {PartKind::Eater, "Eater 3", "Its loaf eats a glider from the north-west",
     "b2o$o2bo2b2o$obo4bo2bo$bo5bobobo$4b2obo2bo$4bo2bo$bo4bo$b5o2$3bo$2bobo$3bo!", 1, kGliderRle, {-5, -5}},
    {PartKind::Eater, "Eater 5", "A tub with tail and a block. Eats a glider from the north-west",
     "7b2o$3bo3b2o$2bobo$bobo$bo$2o!", 1, kGliderRle, {0, -5}},

    {PartKind::Reflector, "Snark", "Stable. Turns a glider from the north-west by 90 degrees",
     "15bo$13b3o$12bo$12b2o7$2b2o$bobo5b2o$bo7b2o$2o2$14bo$10b2obobo$9bobobobo$6bo2bobobob2o$6b4ob2o2bo$10bo4bo$"
     "6b2o2bob3o$6b2o3b2o!", 1, kGliderRle, {8, 5}},
    {PartKind::Reflector, "Buckaroo", "Period 30. Turns a glider from the north-west by 90 degrees, if it is on time",
     "13bo$13bobo$14bobo$14bo2bo3b2o$14bobo4b2o$2b2o9bobo$bobo9bo$bo$2o!", 30, kOtherGliderRle, {-4, -7}},
    {PartKind::Reflector, "Pentadecathlon", "Period 15. Turns a glider from the north-west by 180 degrees, if it is on time",
     "2bo4bo$2ob4ob2o$2bo4bo!", 15, kOtherGliderRle, {-9, -1}},

    {PartKind::Gun, "Gosper gun", "Fires a glider every 30 generations",
     "24bo$22bobo$12b2o6b2o12b2o$11bo3bo4b2o12b2o$2o8bo5bo3b2o$2o8bo3bob2o4bobo$10bo5bo7bo$11bo3bo$12b2o!", 30},
    {PartKind::Gun, "Simkin gun", "Fires a glider every 120 generations",
     "2o5b2o$2o5b2o2$4b2o$4b2o5$22b2ob2o$21bo5bo$21bo6bo2b2o$21b3o3bo3b2o$26bo4$20b2o$20bo$21b3o$23bo!", 120},

    {PartKind::StillLife, "Block", "4 cells", "2o$2o!"},
    {PartKind::StillLife, "Beehive", "6 cells", "b2o$o2bo$b2o!"},
    {PartKind::StillLife, "Loaf", "7 cells", "b2o$o2bo$bobo$2bo!"},
    {PartKind::StillLife, "Boat", "5 cells", "2o$obo$bo!"},
    {PartKind::StillLife, "Ship", "6 cells", "2o$obo$b2o!"},
    {PartKind::StillLife, "Tub", "4 cells", "bo$obo$bo!"},
    {PartKind::StillLife, "Pond", "8 cells", "b2o$o2bo$o2bo$b2o!"},
    {PartKind::StillLife, "Long boat", "7 cells", "2o$obo$bobo$2bo!"},
    {PartKind::StillLife, "Barge", "6 cells", "bo$obo$bobo$2bo!"},
    {PartKind::StillLife, "Snake", "6 cells", "2obo$ob2o!"},

    {PartKind::Oscillator, "Blinker", "Period 2", "3o!", 2},
    {PartKind::Oscillator, "Toad", "Period 2", "b3o$3o!", 2},
    {PartKind::Oscillator, "Beacon", "Period 2", "2o$2o$2b2o$2b2o!", 2},
    {PartKind::Oscillator, "Figure eight", "Period 8", "2o$2obo$4bo$bo$2bob2o$4b2o!", 8},
    {PartKind::Oscillator, "Queen bee shuttle", "Period 30",
     "9bo$7bobo$6bobo$2o3bo2bo11b2o$2o4bobo11b2o$7bobo$9bo!", 30},
    {PartKind::Oscillator, "Twin bees shuttle", "Period 46",
     "17bo$2o15b2o8b2o$2o16b2o7b2o$13b2o2b2o4$13b2o2b2o$2o16b2o7b2o$2o15b2o8b2o$17bo!", 46},
});
// clang-format on

Cells cells_of_rle(std::string_view rle) { return Cells(*read_pattern("x = 0, y = 0\n" + std::string(rle)).cells); }

}  // namespace

std::string_view plural_name(PartKind kind) {
  constexpr std::array kNames{"Your parts", "Still lifes", "Oscillators", "Ships", "Eaters", "Reflectors", "Guns"};
  return kNames.at(static_cast<std::size_t>(kind));
}

Cells BuiltinPart::cells(bool with_glider) const {
  Cells all = cells_of_rle(rle);
  if (with_glider && !glider_rle.empty()) all.add(cells_of_rle(glider_rle).moved(glider_corner.x, glider_corner.y));
  return all;
}

std::span<const BuiltinPart> builtin_parts() { return kBuiltinParts; }

}  // namespace wl
