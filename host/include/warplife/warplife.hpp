// warplife, a fast, exact Game of Life engine. This is the library's whole interface; docs/library.md is its guide.
//
// Programs that were built against an earlier release pass these structs by reference. So a released struct never
// gains a member, and a released function never gains an argument or an overload: what is new gets a new name.
#pragma once

#include <gmpxx.h>

#include <array>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <iterator>
#include <map>
#include <memory>
#include <optional>
#include <ranges>
#include <span>
#include <stdexcept>
#include <stop_token>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#define WARPLIFE_API __attribute__((visibility("default")))

namespace warplife {

/// Generations, populations and positions have no bound. Arithmetic on it is lazy, so never hold a result in `auto`.
using Integer = mpz_class;

/// As in "1.2.0".
WARPLIFE_API std::string version();

/// What the library throws, besides std::bad_alloc and what a callback throws. A simulation that threw is still at a
/// whole generation.
class WARPLIFE_API Error : public std::runtime_error {
 public:
  /// The values are the program's exit statuses.
  enum class Kind : std::uint8_t {
    Failed = 1,     ///< A write, a device fault.
    BadInput = 2,   ///< A file, a rule or an argument.
    PastLimit = 3,  ///< Too large, or the named back end is not available.
  };

  Error(Kind kind, const std::string& message) : std::runtime_error(message), kind_(kind) {}

  [[nodiscard]] Kind kind() const { return kind_; }

 private:
  Kind kind_;
};

enum class Backend : std::uint8_t { Auto, Cuda, Cpu, HashLife };

struct Options {
  /// As in "B36/S23", "WireWorld", "B3/S23:T64,64" or the path of a rule file. Empty: the pattern's, else B3/S23.
  std::string rule{};
  /// As in "infinite", "torus:64x48" or "plane:64x48"; with no size, that of the soup or of the pattern's grid. It is
  /// centred on the origin. Empty: the rule's, else the pattern's, else the infinite plane.
  std::string grid{};
  Backend backend = Backend::Auto;
  int threads = 0;                                 ///< 0: the cores that the process may use.
  std::optional<int> device{};                     ///< Absent: the best GPU.
  std::uint64_t max_memory = 0;                    ///< Bytes for the board. 0: most of what the process may use.
  std::uint64_t history_memory = 64 << 20;         ///< Bytes for the snapshots and edits that serve going back.
  std::function<void(const std::string&)> warn{};  ///< Told of oddities in a file, and of what a format cannot keep.
};

/// Random cells, centred on the origin: the same on every back end and release, and as `warplife run --soup` makes.
struct Soup {
  std::int64_t width = 0;
  std::int64_t height = 0;
  double density = 0.5;
  std::uint64_t seed = 1;
};

/// A rectangle of cells, from its top-left one. x grows to the right and y downward.
struct Box {
  Integer x{};
  Integer y{};
  Integer width{};
  Integer height{};

  friend bool operator==(const Box&, const Box&) = default;
};

struct Census {
  Integer generation{};
  Integer population{};               ///< The cells in any state but 0.
  std::optional<Box> bounding_box{};  ///< Absent when nothing lives.

  friend bool operator==(const Census&, const Census&) = default;
};

/// The means to watch and to cancel a long step.
struct Control {
  std::stop_token stop{};  ///< Any thread may request it.
  /// Called on the advancing thread with the generation reached: about ten times a second while going forward, and
  /// at the end. It may read the simulation, but not change it.
  std::function<void(const Integer&)> progress{};
};

struct PaintOptions {
  int width = 0;  ///< Pixels. Both 0: what the region needs, up to 1920 x 1080.
  int height = 0;
  std::optional<Box> region{};  ///< Absent: all that lives.
  std::string theme{};          ///< "dark", "light", "colour-blind" or "plain". Empty: dark.
};

/// For `Simulation::write_file`.
struct FileOptions {
  /// Its region is also the only part that a pattern keeps, and just what an array covers. A checkpoint can have none.
  PaintOptions picture{};
  bool grid_lines = false;  ///< A line around each cell of a picture.
};

struct Image {
  int width = 0;
  int height = 0;
  std::vector<std::uint8_t> rgb{};  ///< Three bytes a pixel, row by row from the top.
};

/// How a rule presents one of its states.
struct StateStyle {
  std::string name{};                                   ///< Empty if it has none.
  std::optional<std::array<std::uint8_t, 3>> colour{};  ///< sRGB. Absent where the theme decides.

  friend bool operator==(const StateStyle&, const StateStyle&) = default;
};

struct Cell {
  std::int64_t x = 0;
  std::int64_t y = 0;
  std::uint8_t state = 1;

  friend bool operator==(const Cell&, const Cell&) = default;
};

/// The bytes of an array of states that covers `region`. Throws PastLimit if memory cannot hold one, so call it before
/// making the array.
WARPLIFE_API std::size_t array_size(const Box& region);

/// How the states of an array follow each other in memory.
enum class ArrayOrder : std::uint8_t {
  Rows,     ///< Row by row from the top, as in C.
  Columns,  ///< Column by column from the left, as in Fortran.
};

/// As seen on a screen, where y grows downward.
enum class Orientation : std::uint8_t {
  Unchanged,
  Clockwise,
  HalfTurn,
  Anticlockwise,
  FlipLeftRight,
  FlipTopBottom,
  Transpose,      ///< x and y change places.
  AntiTranspose,  ///< The flip in the other diagonal.
};

struct Placement {
  std::int64_t x = 0;  ///< Where the top-left corner of the pattern's bounding box goes, once it is turned.
  std::int64_t y = 0;
  Orientation orientation = Orientation::Unchanged;
  bool replace = false;  ///< Whether the pattern's dead cells, within that box, kill those under them.
};

/// What a pattern is, as `warplife identify` says.
struct Identity {
  enum class Kind : std::uint8_t { Unknown, Dies, StillLife, Oscillator, Spaceship };

  Kind kind = Kind::Unknown;
  /// How many generations pass before it is periodic or dead. For Unknown, how many were looked at.
  std::int64_t preperiod = 0;
  std::int64_t period = 0;  ///< 0 for Unknown and Dies.
  std::int64_t dx = 0;      ///< How far it moves in a period.
  std::int64_t dy = 0;
  std::uint64_t min_population = 0;  ///< Over a period.
  std::uint64_t max_population = 0;
  std::string apgcode{};      ///< Empty for Unknown, and where no apgcode can describe it.
  std::string speed{};        ///< As in "c/4 diagonal". Empty but for a spaceship.
  std::string description{};  ///< One line for people.
};

/// From `generation` on, a pattern is only oscillating ash, and spaceships that will never meet anything.
struct Settling {
  Integer generation{};
  Integer period{};        ///< Of what stays, or of the spaceships if nothing does. 1 if everything has died.
  Integer escaping{};      ///< How many of the live cells belong to spaceships that fly off.
  bool or_before = false;  ///< It was settled when the wait began, and that was not generation 0.
};

/// All the objects with one apgcode.
struct ObjectCount {
  std::string apgcode{};
  std::string name{};  ///< The common one, or empty.
  std::uint64_t count = 0;
};

/// The objects of a board, as `warplife census` lists them.
struct ObjectCensus {
  enum class Outcome : std::uint8_t {
    Now,        ///< The board was counted as it is.
    Settled,    ///< `generation` is the first settled one.
    Growing,    ///< There is a `yl` or `zz_` code, and what had been left behind by `generation`.
    Exploded,   ///< It spreads as chaos. There are no objects.
    Unsettled,  ///< The objects are those of the board at the bound.
    Cancelled,  ///< There are no objects.
  };

  Outcome outcome = Outcome::Now;
  Integer generation{};
  bool or_before = false;              ///< It may have settled sooner.
  std::vector<ObjectCount> objects{};  ///< The most common first.
  std::uint64_t unidentified_clusters = 0;
  std::uint64_t unidentified_population = 0;
};

struct Animation {
  int frames = 100;       ///< From 1 to 10,000. The first shows the present.
  Integer step = 1;       ///< Generations from one to the next.
  int milliseconds = 50;  ///< That each is shown.
};

/// Which of apgsearch's soups to run, and on what. As the flags of `warplife search`.
struct Search {
  std::uint64_t soups = 0;
  std::string root{};  ///< Empty: a new random one.
  std::uint64_t first = 0;
  std::string symmetry = "C1";
  std::string rule = "B3/S23";
  std::vector<std::filesystem::path> rule_folders{};
  bool allow_explosive = false;  ///< Otherwise a rule whose first soups explode is refused, as PastLimit.
  Backend backend = Backend::Auto;
  int threads = 0;
  std::optional<int> device{};
};

/// How often a search saw something.
struct Sightings {
  std::uint64_t count = 0;
  std::vector<std::uint64_t> soups{};  ///< The numbers of the first few that had it.

  friend bool operator==(const Sightings&, const Sightings&) = default;
};

struct SearchResult {
  std::string root{};  ///< A soup's id is this and then its number.
  std::string rule{};
  std::string symmetry{};
  std::uint64_t first = 0;
  std::uint64_t soups = 0;  ///< From `first` on, with no gap. Fewer than were asked for if it was cancelled.
  double seconds = 0;
  std::map<std::string, Sightings> census{};   ///< By apgcode.
  std::map<std::string, std::string> names{};  ///< The common names of those that have one.
  std::uint64_t unlisted_objects = 0;          ///< Of kinds beyond the million that the census holds.
  Sightings unsettled{};                       ///< These soups add nothing to the census.
};

/// Runs soups to their end, and counts the objects that they leave. `control.progress` is given the soups done.
WARPLIFE_API SearchResult search(const Search& request, const Control& control = {});

/// The names that `Simulation::open` knows.
WARPLIFE_API std::vector<std::string> builtin_patterns();

class Generations;
struct Loader;

/// A board and its past. One thread at a time may use it, even through const members; separate simulations are
/// independent. One that has been moved from may only be assigned to or destroyed.
class WARPLIFE_API Simulation {
 public:
  /// An empty board.
  explicit Simulation(const Options& options = {});
  /// From a file, a checkpoint, the name of a built-in pattern, an apgcode, or "-" for standard input.
  static Simulation open(const std::string& pattern, const Options& options = {});
  /// From what a pattern file could hold.
  static Simulation parse(std::string_view text, const Options& options = {});
  static Simulation soup(const Soup& soup, const Options& options = {});
  /// A soup of apgsearch, or of `search`.
  static Simulation from_soup_id(const std::string& id, const std::string& symmetry = "C1",
                                 const Options& options = {});
  /// From `width` x `height` states. They are centred as a soup is, and a grid with no size takes theirs. Throws for a
  /// state that the rule lacks, and for a grid that is too small.
  static Simulation from_states(std::span<const std::uint8_t> states, std::int64_t width, std::int64_t height,
                                const Options& options = {}, ArrayOrder order = ArrayOrder::Rows);
  /// An independent simulation with the same board and options, whose history begins now.
  [[nodiscard]] Simulation copy() const;

  Simulation(Simulation&&) noexcept;
  Simulation& operator=(Simulation&&) noexcept;
  ~Simulation();

  /// Whether the cell is in any state but 0. Cells outside a bounded grid are dead. This and the next three throw
  /// beyond 2^60 along an infinite axis.
  [[nodiscard]] bool get(std::int64_t x, std::int64_t y) const;
  /// Gives the cell state 1 or 0. Throws for a cell outside the grid. An edit in the past discards the history after
  /// it.
  void set(std::int64_t x, std::int64_t y, bool alive = true);
  [[nodiscard]] int get_state(std::int64_t x, std::int64_t y) const;
  /// As `set`. Also throws unless `state` is from 0 to `states() - 1`.
  void set_state(std::int64_t x, std::int64_t y, int state);

  // Many cells at once. These reach as far as `get` and `set` do. An edit that is refused as BadInput changes nothing;
  // one that runs out of memory may be partly made.

  /// A bounded grid whole, or else the bounding box, which has no size when nothing lives.
  [[nodiscard]] Box extent() const;
  /// Fills `states`, of `array_size(region)`, row by row from the top.
  void read_states(const Box& region, std::span<std::uint8_t> states) const;
  /// Replaces all the cells of `region`, which must lie within the grid.
  void write_states(const Box& region, std::span<const std::uint8_t> states, ArrayOrder order = ArrayOrder::Rows);
  /// Row by row from the top, within `region` if there is one. Throws PastLimit if memory cannot hold them.
  [[nodiscard]] std::vector<Cell> live_cells(const std::optional<Box>& region = {}) const;
  /// Gives each cell its state, which may be 0.
  void set_cells(std::span<const Cell> cells);
  void clear(const Box& region);
  /// Adds the cells of `pattern`, which may be this simulation, in the states that they have there. Throws if they
  /// would leave the grid, or have a state that this rule lacks.
  void place(const Simulation& pattern, const Placement& placement = {});

  /// Advances by `generations`, 0 or more. Returns false if it was cancelled first, at some whole generation.
  bool advance(const Integer& generations, const Control& control = {});
  /// Goes forward or back, with every edit repeated at its generation. Returns false if it was cancelled first; a
  /// cancelled journey back changes nothing.
  bool go_to(const Integer& generation, const Control& control = {});
  /// The census now and after every `step` generations, without end. The simulation must outlive the range, and
  /// not be moved from.
  [[nodiscard]] Generations generations(const Integer& step = 1) &;

  /// The population now, and after each of `steps` steps of `step` generations. If it is cancelled there are fewer, and
  /// the simulation is at the last of them or within the next step.
  std::vector<Integer> populations(std::uint64_t steps, const Integer& step = 1, const Control& control = {});
  /// Goes to the first settled generation, as `warplife run --until-stable` does, and discards any history after it.
  /// Absent if it was cancelled, or had not been seen to settle within `generations` more.
  std::optional<Settling> run_until_stable(const std::optional<Integer>& generations = {}, const Control& control = {});

  // The next three work on a copy of the board, whose generation `control.progress` is given.

  /// Waits up to `generations`, 100 million at most, for a repeat. Unknown if it is cancelled.
  [[nodiscard]] Identity identify(std::int64_t generations = 20'000, const Control& control = {}) const;
  /// The objects of the board as it is. The rule must have two states and range 1, and the grid be a plane or a torus.
  [[nodiscard]] ObjectCensus objects(const Control& control = {}) const;
  /// The objects that it leaves when it has settled, within `generations` more.
  [[nodiscard]] ObjectCensus final_objects(const Integer& generations = 1'000'000, const Control& control = {}) const;

  [[nodiscard]] Integer generation() const;
  [[nodiscard]] Census census() const;
  /// How many cells are in each of the rule's states. Entry 0 is always 0, since empty space is not counted.
  [[nodiscard]] std::vector<Integer> state_counts() const;
  /// Depends only on which cells live, where and in what state. `warplife run --json` shows it in hexadecimal.
  [[nodiscard]] std::uint64_t digest() const;
  /// With the grid's suffix, as in "B3/S23:T64,64".
  [[nodiscard]] std::string rule() const;
  /// How many states the rule has, from 2 to 256.
  [[nodiscard]] int states() const;
  /// One for each of them.
  [[nodiscard]] std::vector<StateStyle> state_styles() const;
  /// What holds the board now; never Auto.
  [[nodiscard]] Backend backend() const;

  /// The pattern's name, from its file. May be empty.
  [[nodiscard]] std::string name() const;

  /// The bytes of a .wlife checkpoint, which `parse` reads in this and every later release.
  [[nodiscard]] std::string checkpoint() const;
  /// The bytes of a PNG file.
  [[nodiscard]] std::string png(const PaintOptions& options = {}) const;
  /// The bytes of a looping GIF of the coming generations, which are run on a copy. With no region it shows all that
  /// lives in any frame. Empty if it is cancelled.
  [[nodiscard]] std::string gif(const Animation& animation, const PaintOptions& options = {},
                                const Control& control = {}) const;
  /// The text of an RLE file, with the rule, position and generation.
  [[nodiscard]] std::string rle() const;
  [[nodiscard]] Image paint(const PaintOptions& options = {}) const;
  /// Writes a file whole or not at all: a pattern (.rle, .cells, .lif, .lif106, .mc) or an array (.npy, .pbm), each
  /// also with .gz; a .wlife checkpoint; or a picture (.png, .svg). Only a picture heeds `picture`.
  void save(const std::filesystem::path& path, const PaintOptions& picture = {}) const;
  /// As `save`, but it can crop a pattern or an array, and be cancelled. It then returns false, and leaves any earlier
  /// file as it was. A picture that has been begun is finished.
  bool write_file(const std::filesystem::path& path, const FileOptions& options,
                  const std::stop_token& stop = {}) const;

 private:
  friend Generations;
  friend Loader;
  class State;
  explicit Simulation(std::unique_ptr<State> state);
  /// As `go_to` and `census`, for one of a series of generations that are `step` apart.
  Census census_in_series(const Integer& generation, const Integer& step);

  std::unique_ptr<State> state_;
};

/// Makes simulations as Simulation's own functions do, with a say in how their rules are found and read.
struct WARPLIFE_API Loader {
  /// Searched for `NAME.rule`, before the pattern's own folder and the usual places.
  std::vector<std::filesystem::path> rule_folders{};
  /// Whether History and Super rules keep all their states. Otherwise only their live cells show, as state 1.
  bool marks = false;

  [[nodiscard]] Simulation empty(const Options& options = {}) const;
  [[nodiscard]] Simulation open(const std::string& pattern, const Options& options = {}) const;
  [[nodiscard]] Simulation parse(std::string_view text, const Options& options = {}) const;
  [[nodiscard]] Simulation soup(const Soup& soup, const Options& options = {}) const;
  [[nodiscard]] Simulation from_soup_id(const std::string& id, const std::string& symmetry = "C1",
                                        const Options& options = {}) const;
  [[nodiscard]] Simulation from_states(std::span<const std::uint8_t> states, std::int64_t width, std::int64_t height,
                                       const Options& options = {}, ArrayOrder order = ArrayOrder::Rows) const;
};

/// A lazy input range. The simulation advances when an element is read, so after a loop it is at the last generation
/// that the loop saw, and elements that are skipped are passed in one jump. A loop that asks the simulation for
/// nothing but its generation is several times faster than one that does, since cells are then counted within passes.
class Generations : public std::ranges::view_interface<Generations> {
 public:
  class Iterator {
   public:
    using value_type = Census;
    using difference_type = std::ptrdiff_t;

    const Census& operator*() const {
      if (!census_) census_ = simulation_->census_in_series(generation_, step_);
      return *census_;
    }
    const Census* operator->() const { return &**this; }

    Iterator& operator++() {
      generation_ += step_;
      census_.reset();
      return *this;
    }
    void operator++(int) { ++*this; }

   private:
    friend Generations;
    Iterator(Simulation& simulation, Integer step)
        : simulation_(&simulation), step_(std::move(step)), generation_(simulation.generation()) {}

    Simulation* simulation_;
    Integer step_;
    Integer generation_;
    mutable std::optional<Census> census_;
  };

  [[nodiscard]] Iterator begin() const { return {*simulation_, step_}; }
  [[nodiscard]] static std::unreachable_sentinel_t end() { return {}; }

 private:
  friend Simulation;
  Generations(Simulation& simulation, Integer step) : simulation_(&simulation), step_(std::move(step)) {}

  Simulation* simulation_;
  Integer step_;
};

}  // namespace warplife

#undef WARPLIFE_API
