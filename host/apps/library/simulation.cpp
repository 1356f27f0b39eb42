// Making simulations, single cells, and moving through time.
#include "host/apps/library/progress.hpp"
#include "host/apps/library/simulation_state.hpp"
#include "host/engines/tiles/pass_counts.hpp"
#include "host/io/formats/builtin.hpp"
#include "host/model/rules/rule_string.hpp"
#include "host/services/timeline/snapshot.hpp"

namespace warplife {

std::string version() { return WARPLIFE_VERSION; }

std::vector<std::string> builtin_patterns() {
  std::vector<std::string> names;
  for (const wl::BuiltinPattern& pattern : wl::builtin_patterns()) names.emplace_back(pattern.name);
  return names;
}

Simulation::Simulation(std::unique_ptr<State> state) : state_(std::move(state)) {}

Simulation::Simulation(const Options& options) : Simulation(Loader().empty(options)) {}

Simulation Simulation::open(const std::string& pattern, const Options& options) {
  return Loader().open(pattern, options);
}

Simulation Simulation::parse(std::string_view text, const Options& options) { return Loader().parse(text, options); }

Simulation Simulation::soup(const Soup& soup, const Options& options) { return Loader().soup(soup, options); }

Simulation Simulation::from_soup_id(const std::string& id, const std::string& symmetry, const Options& options) {
  return Loader().from_soup_id(id, symmetry, options);
}

Simulation Simulation::copy() const {
  return state_->read([this](const wl::Backend& board) {
    // With no limit and no stop, there is always a snapshot.
    wl::Pattern pattern = wl::Snapshot::of_board(board, UINT64_MAX).value().pattern();
    pattern.notes = state_->saving().notes;
    return Simulation(std::make_unique<State>(wl::BoardPlan{std::move(pattern)}, state_->options()));
  });
}

Simulation::Simulation(Simulation&&) noexcept = default;
Simulation& Simulation::operator=(Simulation&&) noexcept = default;
Simulation::~Simulation() = default;

bool Simulation::get(std::int64_t x, std::int64_t y) const { return get_state(x, y) != 0; }

void Simulation::set(std::int64_t x, std::int64_t y, bool alive) { set_state(x, y, alive ? 1 : 0); }

int Simulation::get_state(std::int64_t x, std::int64_t y) const {
  return with_public_errors([&] { return state_->get({x, y}); });
}

void Simulation::set_state(std::int64_t x, std::int64_t y, int state) {
  with_public_errors([&] { state_->set({x, y}, state); });
}

bool Simulation::advance(const Integer& generations, const Control& control) {
  if (generations < 0) throw Error(Error::Kind::BadInput, "cannot advance by a negative number; go_to goes back");
  return go_to(generation() + generations, control);
}

bool Simulation::go_to(const Integer& target, const Control& control) {
  return with_public_errors([&] {
    state_->check_reachable(target);
    do {
      if (target < generation()) {
        state_->timeline().go_to(target, control.stop);
      } else if (target > generation() && !control.stop.stop_requested()) {
        wl::AdvanceControl slice{.stop = control.stop};
        if (control.progress) slice.deadline = wl::AdvanceControl::Clock::now() + kReportInterval;
        state_->timeline().advance(target - generation(), slice);
      }
      if (control.progress) control.progress(generation());
    } while (generation() != target && !control.stop.stop_requested());
    return generation() == target;
  });
}

Generations Simulation::generations(const Integer& step) & {
  if (step < 1) throw Error(Error::Kind::BadInput, "the step must be 1 or more");
  return {*this, step};
}

std::vector<Integer> Simulation::populations(std::uint64_t steps, const Integer& step, const Control& control) {
  return with_public_errors([&] {
    if (step < 1) throw wl::InputError("the step must be 1 or more");
    constexpr int kBytesEach = sizeof(Integer) + 32;
    check_result_fits((Integer(steps) + 1) * kBytesEach, "the list of populations", "take fewer and longer steps");
    const Integer start = generation();
    std::vector<Integer> counts{census().population};
    counts.reserve(steps + 1);
    const auto keep = [&counts](std::span<const wl::Census> some) {
      for (const wl::Census& counted : some) counts.push_back(counted.population);
    };
    ProgressPacer pacer(control);
    while (counts.size() <= steps && !control.stop.stop_requested()) {
      // Counting within passes cannot repeat the edits of a history, nor report from within a long step.
      if (step <= wl::kLongestCountedStep && state_->timeline().span().last == generation()) {
        state_->timeline().advance_counting(steps + 1 - counts.size(), step,
                                            {control.stop, wl::AdvanceControl::Clock::now() + kReportInterval}, keep);
        pacer.report(generation());
      } else if (go_to(start + step * counts.size(), pacer.control())) {
        counts.push_back(census().population);
      }
    }
    if (control.progress) control.progress(generation());
    return counts;
  });
}

Census Simulation::census_in_series(const Integer& generation, const Integer& step) {
  return with_public_errors([&] { return public_census(generation, state_->census_in_series(generation, step)); });
}

Integer Simulation::generation() const {
  return with_public_errors([&] { return state_->generation(); });
}

Census Simulation::census() const {
  return state_->read([](const wl::Backend& board) { return public_census(board.generation(), board.census()); });
}

std::vector<Integer> Simulation::state_counts() const { return state_->read(public_state_counts); }

std::uint64_t Simulation::digest() const { return state_->read(std::mem_fn(&wl::Backend::digest)); }

std::string Simulation::rule() const {
  return state_->read([](const wl::Backend& board) { return wl::rule_string(board.rule(), board.grid()); });
}

int Simulation::states() const { return state_->rule().shape().states; }

std::vector<StateStyle> Simulation::state_styles() const { return public_state_styles(state_->rule()); }

Backend Simulation::backend() const { return state_->read(public_backend); }

std::string Simulation::name() const { return state_->saving().notes.name; }

Simulation Loader::empty(const Options& options) const { return Simulation::State::open({}, *this, options); }

Simulation Loader::open(const std::string& pattern, const Options& options) const {
  if (pattern.empty()) throw Error(Error::Kind::BadInput, "the pattern's name is empty");
  return Simulation::State::open({.pattern = pattern}, *this, options);
}

Simulation Loader::parse(std::string_view text, const Options& options) const {
  return Simulation::State::open({.text = text}, *this, options);
}

Simulation Loader::soup(const Soup& soup, const Options& options) const {
  return Simulation::State::open(
      {.soup = wl::Size{soup.width, soup.height}, .density = soup.density, .seed = soup.seed}, *this, options);
}

Simulation Loader::from_soup_id(const std::string& id, const std::string& symmetry, const Options& options) const {
  if (id.empty()) throw Error(Error::Kind::BadInput, "the soup's id is empty");
  return Simulation::State::open({.soup_id = id, .symmetry = symmetry}, *this, options);
}

}  // namespace warplife
