// warplife._core: the public header, member for member. Structs come out as tuples and enums go as numbers. The package
// checks the arguments and gives the results their names; _core.pyi has the signatures.
#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/vector.h>
#include <sys/mman.h>

#include <cstring>
#include <memory>

#include "host/apps/python/casters.hpp"
#include "host/apps/python/long_call.hpp"

namespace warplife::python {
namespace {

namespace nb = nanobind;

using StatesIn = nb::ndarray<const std::uint8_t, nb::ndim<2>, nb::any_contig, nb::device::cpu>;
using StatesOut = nb::ndarray<nb::numpy, std::uint8_t, nb::ndim<2>>;
/// A row of x, y and state for each cell.
using CellsIn = nb::ndarray<const std::int64_t, nb::shape<-1, 3>, nb::c_contig, nb::device::cpu>;
using CellsOut = nb::ndarray<nb::numpy, std::int64_t, nb::shape<-1, 3>>;
using PixelsOut = nb::ndarray<nb::numpy, std::uint8_t, nb::ndim<3>>;
/// A function, or None.
using Progress = std::optional<nb::callable>;

/// The library warns on the calling thread, which has released the GIL. The package collects these afterwards.
thread_local std::vector<std::string> pending_warnings;

nb::handle function_or_none(const Progress& progress) { return progress ? nb::handle(*progress) : Py_None; }

/// An array of one row or column is in both orders, and may give any stride for its other axis.
ArrayOrder order_of(const StatesIn& states) { return states.stride(1) == 1 ? ArrayOrder::Rows : ArrayOrder::Columns; }

nb::bytes python_bytes(const std::string& bytes) { return nb::bytes(bytes.data(), bytes.size()); }

/// Keeps `owned` for as long as an array refers to it.
template <typename T>
nb::capsule array_owner(std::unique_ptr<T> owned) {
  using Owner = std::unique_ptr<T>;
  return nb::capsule(owned.release(),
                     [](void* pointer) noexcept { const Owner freed(static_cast<typename Owner::pointer>(pointer)); });
}

class SharedSimulation {
 public:
  explicit SharedSimulation(Simulation simulation) : simulation_(std::move(simulation)) {}

  auto in_turn(Access access, const auto& use) {
    WithoutGil gil;
    const Turn turn(turns_, access, gil);
    return use(simulation_);
  }
  auto read(const auto& use) { return in_turn(Access::Read, use); }
  auto change(const auto& use) { return in_turn(Access::Change, use); }

  void long_call(Access access, const Progress& progress, const std::function<void(Simulation&, const Control&)>& use) {
    WithoutGil gil;
    Turn turn(turns_, access, gil);
    run_long_call(turn, gil, function_or_none(progress), [&](const Control& control) { use(simulation_, control); });
  }

  void go_to(const Integer& generation, bool relative, const Progress& progress) {
    // Starting a thread takes longer than a few steps of a small board. So a short way is run here, up to its first
    // report.
    constexpr int kShortWay = 1024;
    WithoutGil gil;
    Turn turn(turns_, Access::Change, gil);
    const Integer now = simulation_.generation();
    const Integer target = relative ? Integer(now + generation) : generation;
    if (!progress && target >= now && target - now <= kShortWay) {
      std::stop_source stop;
      if (simulation_.go_to(target, {stop.get_token(), [&stop](const Integer&) { stop.request_stop(); }})) return;
    }
    run_long_call(turn, gil, function_or_none(progress),
                  [&](const Control& control) { simulation_.go_to(target, control); });
  }

  void place(SharedSimulation& pattern, const Placement& placement) {
    const bool placed = change([&](Simulation& simulation) {
      const Turn reading(pattern.turns_, std::try_to_lock);
      if (reading.granted()) simulation.place(pattern.simulation_, placement);
      return reading.granted();
    });
    if (placed) return;
    // To wait for one simulation while holding another could deadlock.
    const Simulation copy = pattern.read(std::mem_fn(&Simulation::copy));
    change([&](Simulation& simulation) { simulation.place(copy, placement); });
  }

 private:
  Simulation simulation_;
  Turns turns_;
};

/// A Loader with its Options.
struct SimulationMaker {
  Loader loader;
  Options options;

  template <typename... Arguments>
  SharedSimulation* make(auto member, const Arguments&... arguments) const {
    const WithoutGil gil;
    return new SharedSimulation((loader.*member)(arguments..., options));
  }
};

/// A member with no arguments, as a method.
template <auto Member>
auto read_member(SharedSimulation& shared) {
  return shared.read(std::mem_fn(Member));
}

/// Returns `result()` after `work`. If Python raises meanwhile, the exception carries that as `partial`.
nb::object with_partial_result(const std::function<void()>& work, const std::function<nb::object()>& result) {
  try {
    work();
  } catch (const nb::python_error& error) {
    if (error.matches(PyExc_KeyboardInterrupt)) nb::setattr(error.value(), "partial", result());
    throw;
  }
  return result();
}

nb::tuple census_tuple(const Census& census) {
  return nb::make_tuple(census.generation, census.population, census.bounding_box);
}

nb::tuple objects_tuple(const ObjectCensus& census) {
  nb::list objects;
  for (const ObjectCount& each : census.objects) objects.append(nb::make_tuple(each.apgcode, each.name, each.count));
  return nb::make_tuple(static_cast<int>(census.outcome), census.generation, census.or_before, objects,
                        census.unidentified_clusters, census.unidentified_population);
}

nb::tuple search_tuple(const SearchResult& found) {
  nb::list census;
  for (const auto& [code, seen] : found.census) {
    const auto name = found.names.find(code);
    census.append(nb::make_tuple(code, name != found.names.end() ? name->second : "", seen.count, seen.soups));
  }
  return nb::make_tuple(found.root, found.rule, found.symmetry, found.first, found.soups, found.seconds, census,
                        found.unlisted_objects, found.unsettled.count, found.unsettled.soups);
}

/// Most of the time to fill a large new array would otherwise go on page faults.
void prefer_huge_pages(void* start, std::size_t bytes) {
  constexpr std::size_t kHugePage = 2 << 20;
  if (std::align(kHugePage, kHugePage, start, bytes) != nullptr) madvise(start, bytes, MADV_HUGEPAGE);
}

/// In one turn, so that the extent and the cells are of one generation even while another thread advances.
StatesOut states_array(SharedSimulation& shared, const std::optional<Box>& region) {
  Box box;
  std::unique_ptr<std::uint8_t[]> states;
  shared.read([&](const Simulation& life) {
    box = region ? *region : life.extent();
    const std::size_t size = array_size(box);
    if (!box.width.fits_slong_p() || !box.height.fits_slong_p()) {  // Though the other side is 0.
      throw Error(Error::Kind::PastLimit, "a side of an array cannot be 2^63 or more");
    }
    states = std::make_unique_for_overwrite<std::uint8_t[]>(size);
    prefer_huge_pages(states.get(), size);
    life.read_states(box, {states.get(), size});
  });
  std::uint8_t* const data = states.get();
  return StatesOut(data, {box.height.get_ui(), box.width.get_ui()}, array_owner(std::move(states)));
}

/// The list itself becomes the array, once each state fills its padding.
CellsOut cells_array(std::vector<Cell> list) {
  static_assert(sizeof(Cell) == 3 * sizeof(std::int64_t));
  auto cells = std::make_unique<std::vector<Cell>>(std::move(list));
  cells->reserve(1);  // An array with no rows still needs an address.
  for (Cell& cell : *cells) {
    const std::array<std::int64_t, 3> row{cell.x, cell.y, cell.state};
    std::memcpy(static_cast<void*>(&cell), row.data(), sizeof cell);
  }
  void* const data = cells->data();
  const std::size_t count = cells->size();
  return CellsOut(data, {count, 3}, array_owner(std::move(cells)));
}

void raise_as(const char* class_name, const std::string& message) {
  const nb::object error = nb::module_::import_("warplife._errors").attr("exception")(class_name, message);
  PyErr_SetObject(error.type().ptr(), error.ptr());
}

void translate_exception(const std::exception_ptr& thrown, void* /*payload*/) {
  try {
    std::rethrow_exception(thrown);
  } catch (const Error& error) {
    constexpr std::array kClassNames{"Error", "FailedError", "BadInputError", "PastLimitError"};
    raise_as(kClassNames.at(static_cast<std::size_t>(error.kind())), error.what());
  } catch (const Busy& error) {
    raise_as("BusyError", error.what());
  } catch (const std::bad_alloc&) {
    raise_as("PastLimitError", "out of memory");
  }
}

void bind_loader(nb::module_& module) {
  using Maker = SimulationMaker;
  nb::class_<Maker>(module, "Loader", nb::is_final())
      .def("__init__",
           [](Maker* maker, const std::string& rule, const std::string& grid, int backend, int threads,
              std::optional<int> device, std::uint64_t max_memory, std::uint64_t history_memory,
              const std::vector<std::string>& rule_folders, bool marks) {
             const auto warn = [](const std::string& warning) { pending_warnings.push_back(warning); };
             new (maker)
                 Maker{{{rule_folders.begin(), rule_folders.end()}, marks},
                       {rule, grid, static_cast<Backend>(backend), threads, device, max_memory, history_memory, warn}};
           })
      .def("empty", [](const Maker& maker) { return maker.make(&Loader::empty); })
      .def("open", [](const Maker& maker, const std::string& pattern) { return maker.make(&Loader::open, pattern); })
      .def("parse",
           [](const Maker& maker, const nb::bytes& text) {
             return maker.make(&Loader::parse, std::string_view(text.c_str(), text.size()));
           })
      .def("soup", [](const Maker& maker, std::int64_t width, std::int64_t height, double density,
                      std::uint64_t seed) { return maker.make(&Loader::soup, Soup{width, height, density, seed}); })
      .def("from_soup_id", [](const Maker& maker, const std::string& id,
                              const std::string& symmetry) { return maker.make(&Loader::from_soup_id, id, symmetry); })
      .def("from_states", [](const Maker& maker, const StatesIn& states) {
        const WithoutGil gil;
        return new SharedSimulation(
            maker.loader.from_states({states.data(), states.size()}, static_cast<std::int64_t>(states.shape(1)),
                                     static_cast<std::int64_t>(states.shape(0)), maker.options, order_of(states)));
      });
}

using Shared = SharedSimulation;

void bind_facts(nb::class_<Shared>& type) {
  type.def("generation", read_member<&Simulation::generation>)
      .def("census", [](Shared& shared) { return census_tuple(read_member<&Simulation::census>(shared)); })
      .def("state_counts", read_member<&Simulation::state_counts>)
      .def("digest", read_member<&Simulation::digest>)
      .def("rule", read_member<&Simulation::rule>)
      .def("states", read_member<&Simulation::states>)
      .def("name", read_member<&Simulation::name>)
      .def("extent", read_member<&Simulation::extent>)
      .def("backend", [](Shared& shared) { return static_cast<int>(read_member<&Simulation::backend>(shared)); })
      .def("copy", [](Shared& shared) { return new Shared(read_member<&Simulation::copy>(shared)); })
      .def("state_styles", [](Shared& shared) {
        nb::list styles;
        for (const auto& [name, colour] : read_member<&Simulation::state_styles>(shared)) {
          const nb::object rgb =
              colour ? nb::object(nb::make_tuple((*colour)[0], (*colour)[1], (*colour)[2])) : nb::none();
          styles.append(nb::make_tuple(name, rgb));
        }
        return styles;
      });
}

void bind_cells(nb::class_<Shared>& type) {
  type.def("get_state",
           [](Shared& shared, std::int64_t x, std::int64_t y) {
             return shared.read([&](const Simulation& life) { return life.get_state(x, y); });
           })
      .def("set_state", [](Shared& shared, std::int64_t x, std::int64_t y,
                           int state) { shared.change([&](Simulation& life) { life.set_state(x, y, state); }); })
      .def("read_states", states_array)
      .def("write_states",
           [](Shared& shared, const Box& region, const StatesIn& states) {
             shared.change([&](Simulation& life) {
               life.write_states(region, {states.data(), states.size()}, order_of(states));
             });
           })
      .def("live_cells",
           [](Shared& shared, const std::optional<Box>& region) {
             return cells_array(shared.read([&](const Simulation& life) { return life.live_cells(region); }));
           })
      .def("set_cells",
           [](Shared& shared, const CellsIn& rows) {
             shared.change([&](Simulation& life) {
               std::vector<Cell> cells(rows.shape(0));
               for (std::size_t i = 0; i < cells.size(); ++i) {
                 cells[i] = {rows(i, 0), rows(i, 1), static_cast<std::uint8_t>(rows(i, 2))};
               }
               life.set_cells(cells);
             });
           })
      .def("clear",
           [](Shared& shared, const std::optional<Box>& region) {
             shared.change([&](Simulation& life) { life.clear(region ? *region : life.extent()); });
           })
      .def("place", [](Shared& shared, Shared& pattern, std::int64_t x, std::int64_t y, int orientation, bool replace) {
        shared.place(pattern, {x, y, static_cast<Orientation>(orientation), replace});
      });
}

void bind_running(nb::class_<Shared>& type) {
  type.def("advance", [](Shared& shared, const Integer& generations,
                         const Progress& progress) { shared.go_to(generations, true, progress); })
      .def("go_to", [](Shared& shared, const Integer& generation,
                       const Progress& progress) { shared.go_to(generation, false, progress); })
      .def("next_census",
           [](Shared& shared, const Integer& step) {
             return census_tuple(shared.change([&](Simulation& life) { return *++life.generations(step).begin(); }));
           })
      .def("populations",
           [](Shared& shared, std::uint64_t steps, const Integer& step, const Progress& progress) {
             std::vector<Integer> counts;
             const auto count = [&](Simulation& life, const Control& control) {
               counts = life.populations(steps, step, control);
             };
             return with_partial_result([&] { shared.long_call(Access::Change, progress, count); },
                                        [&] { return nb::cast(counts); });
           })
      .def("run_until_stable",
           [](Shared& shared, const std::optional<Integer>& generations, const Progress& progress) -> nb::object {
             std::optional<Settling> found;
             shared.long_call(Access::Change, progress, [&](Simulation& life, const Control& control) {
               found = life.run_until_stable(generations, control);
             });
             if (!found) return nb::none();
             return nb::make_tuple(found->generation, found->period, found->escaping, found->or_before);
           });
}

void bind_analysis(nb::class_<Shared>& type) {
  type.def("identify",
           [](Shared& shared, std::int64_t generations, const Progress& progress) {
             Identity it;
             shared.long_call(Access::Read, progress, [&](const Simulation& life, const Control& control) {
               it = life.identify(generations, control);
             });
             return nb::make_tuple(static_cast<int>(it.kind), it.preperiod, it.period, it.dx, it.dy, it.min_population,
                                   it.max_population, it.apgcode, it.speed, it.description);
           })
      .def("objects",
           [](Shared& shared) {
             ObjectCensus census;
             shared.long_call(Access::Read, {},
                              [&](const Simulation& life, const Control& control) { census = life.objects(control); });
             return objects_tuple(census);
           })
      .def("final_objects", [](Shared& shared, const Integer& generations, const Progress& progress) {
        ObjectCensus census;
        shared.long_call(Access::Read, progress, [&](const Simulation& life, const Control& control) {
          census = life.final_objects(generations, control);
        });
        return objects_tuple(census);
      });
}

void bind_output(nb::module_& module, nb::class_<Shared>& type) {
  nb::class_<PaintOptions>(module, "PaintOptions", nb::is_final())
      .def(nb::init<int, int, std::optional<Box>, std::string>());
  type.def("rle", read_member<&Simulation::rle>)
      .def("checkpoint", [](Shared& shared) { return python_bytes(read_member<&Simulation::checkpoint>(shared)); })
      .def("save",
           [](Shared& shared, const std::string& path, const PaintOptions& options, bool grid_lines) {
             std::vector<std::string> warnings;  // They arise on the working thread.
             shared.long_call(Access::Read, {}, [&](const Simulation& life, const Control& control) {
               life.write_file(path, {options, grid_lines}, control.stop);
               warnings = std::move(pending_warnings);
             });
             pending_warnings = std::move(warnings);
           })
      .def("png",
           [](Shared& shared, const PaintOptions& options) {
             return python_bytes(shared.read([&](const Simulation& life) { return life.png(options); }));
           })
      .def("paint",
           [](Shared& shared, const PaintOptions& options) {
             auto image =
                 std::make_unique<Image>(shared.read([&](const Simulation& life) { return life.paint(options); }));
             std::uint8_t* const rgb = image->rgb.data();
             const auto height = static_cast<std::size_t>(image->height);
             const auto width = static_cast<std::size_t>(image->width);
             return PixelsOut(rgb, {height, width, 3}, array_owner(std::move(image)));
           })
      .def("gif", [](Shared& shared, int frames, const Integer& step, int milliseconds, const PaintOptions& options,
                     const Progress& progress) {
        std::string gif;
        shared.long_call(Access::Read, progress, [&](const Simulation& life, const Control& control) {
          gif = life.gif({frames, step, milliseconds}, options, control);
        });
        return python_bytes(gif);
      });
}

nb::object search_soups(std::uint64_t soups, const std::string& root, std::uint64_t first, const std::string& symmetry,
                        const std::string& rule, const std::vector<std::string>& rule_folders, bool allow_explosive,
                        int backend, int threads, std::optional<int> device, const Progress& progress) {
  const Search request{soups,
                       root,
                       first,
                       symmetry,
                       rule,
                       {rule_folders.begin(), rule_folders.end()},
                       allow_explosive,
                       static_cast<Backend>(backend),
                       threads,
                       device};
  SearchResult found;
  const auto work = [&] {
    WithoutGil gil;
    Turns unshared;
    Turn turn(unshared, Access::Change, gil);
    run_long_call(turn, gil, function_or_none(progress),
                  [&](const Control& control) { found = search(request, control); });
  };
  return with_partial_result(work, [&] { return search_tuple(found); });
}

void bind_module(nb::module_& module) {
  // A daemon thread may still hold a simulation at exit.
  nb::set_leak_warnings(false);
  nb::register_exception_translator(translate_exception);
  module.def("version", version)
      .def("builtin_patterns", builtin_patterns)
      .def("array_size", array_size)
      .def("search", search_soups)
      .def("take_warnings", [] { return std::exchange(pending_warnings, {}); });
  nb::class_<Shared> type(module, "Simulation", nb::is_final());
  bind_loader(module);
  bind_facts(type);
  bind_cells(type);
  bind_running(type);
  bind_analysis(type);
  bind_output(module, type);
}

}  // namespace
}  // namespace warplife::python

NB_MODULE(_core, module) { warplife::python::bind_module(module); }
