#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "host/services/session/camera.hpp"
#include "host/services/session/job_runner.hpp"
#include "host/services/session/speed.hpp"
#include "host/services/session/trends.hpp"

namespace wl {

enum class Tool : std::uint8_t;

/// How the user left a board, to come back to.
struct TabView {
  Camera camera = Camera();
  std::optional<BigRect> fitted;  ///< What to fit, in place of `camera`, while the user has not moved.
  bool following = false;
  bool running = false;
  Speed speed;
  Tool tool{};
  std::optional<Rect> selection;
  PopulationLog populations;
};

/// The open documents. For the main thread.
///
/// The job runner holds the one in front. The others are packed: they keep their history, but their cells are
/// compressed and they have no board. What they take comes off the memory limit of the board in front. Changing tabs
/// is a job, so each edit reaches the document that it was meant for, and a change that fails changes nothing.
class Tabs {
 public:
  using Id = std::uint64_t;
  static constexpr std::size_t kMostTabs = 64;

  /// Called on the job thread, with the document in front and the options that the new one must have.
  using Maker = std::function<Document(const Document&, const BackendOptions&)>;
  using Then = std::function<void()>;
  using OnFailure = std::function<void(const std::string&)>;

  struct Tab {
    Id id = 0;
    DocumentState state;  ///< As it was packed. See `Tabs::state`.
    TabView view;
    /// These two are set, and the state has no timeline, until a tab of `add_unopened` is first shown.
    Maker make;
    OnFailure on_failure;
  };

  /// When another tab comes to the front, `exchange_view` is given its view, and returns that of the last.
  Tabs(JobRunner& runner, std::function<TabView(TabView)> exchange_view);

  [[nodiscard]] const std::vector<Tab>& all() const { return tabs_; }
  [[nodiscard]] Id front() const { return front_; }
  [[nodiscard]] const DocumentState& state(const Tab& tab) const {
    return tab.id == front_ ? runner_.document() : tab.state;
  }
  /// Null if it has been closed.
  [[nodiscard]] const Tab* find(Id id) const;
  /// The tab that is `by` places from the one in front, round the ends.
  [[nodiscard]] Id neighbour(int by) const;
  /// Whether a tab is on its way to the front. `add`, `show` and `close` do nothing meanwhile.
  [[nodiscard]] bool changing() const { return runner_.revision() < change_job_; }

  /// Adds a tab behind, whose document is not made until it is shown. If that fails the tab is closed, and `on_failure`
  /// is told why. Absent if there are `kMostTabs`.
  std::optional<Id> add_unopened(DocumentState state, Maker make, OnFailure on_failure);

  // `then` is called once the tab is in front, and not at all if that fails.

  /// Adds a tab after the last, and brings it to the front.
  void add(Maker make, Then then = {});
  void show(Id id, Then then = {});
  /// Asks nothing about unsaved edits. The only tab cannot be closed.
  void close(Id id);

 private:
  class Shelf;

  /// With no `make`, the tab exists.
  void bring(Id id, Maker make, bool close_front, Then then);

  JobRunner& runner_;
  std::function<TabView(TabView)> exchange_view_;
  std::shared_ptr<Shelf> shelf_;  // Only jobs touch it.
  std::vector<Tab> tabs_;
  Id front_ = 1;
  Id last_id_ = 1;
  std::uint64_t change_job_ = 0;
};

}  // namespace wl
