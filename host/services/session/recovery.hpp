#pragma once

#include <map>
#include <optional>

#include "host/services/session/file_worker.hpp"
#include "host/services/session/recovery_folder.hpp"
#include "host/services/session/tabs.hpp"

namespace wl {

/// Keeps a copy on disk of each tab with unsaved edits, and brings back those that a crash has left. For the main
/// thread. Times are in seconds.
///
/// A copy is made after edits, and never because the board has run. The board in front is compressed by a job that
/// gives way to any other, and the disk is left to another thread.
class Recovery {
 public:
  /// With no `root`, it does nothing.
  Recovery(std::filesystem::path root, JobRunner& runner, Tabs& tabs, Desktop& desktop, Notices& notices);

  /// Looks for copies in the background, and gives each a tab behind, whose cells are not read until it is shown.
  /// `then` is called with the first, if there are any. `user` is for `Document::set_user`.
  void restore(const std::string& user, std::function<void(Tabs::Id)> then);

  /// `board_free` says whether a job may be posted now. Returns whether the tabs may have changed.
  bool tick(double now, bool board_free);
  /// When `tick` will next have something to do, if nothing else happens.
  [[nodiscard]] std::optional<double> due() const;
  /// Whether the disk is up to date.
  [[nodiscard]] bool settled() const { return !job_ && worker_.idle() && outdated_tab() == nullptr; }

  /// The user has saved or given up every edit, so the copies are removed. Without this they stay.
  void finish();

 private:
  /// A tab's file, and the edits that were last given to it.
  struct Copy {
    std::filesystem::path file;
    std::weak_ptr<const Timeline> timeline;
    std::uint64_t edits = 0;
    std::shared_ptr<const Notes> notes;
    bool warned_of_size = false;
  };
  struct Found {
    std::filesystem::path file;
    TabOrigin origin;
  };

  [[nodiscard]] const Tabs::Tab* outdated_tab() const;
  void copy_front();
  /// With no `cells`, they were too large.
  void write(Tabs::Id tab, const DocumentState& state, const std::optional<Snapshot>& cells);
  void remove_needless_copies();
  /// Absent if there is no room for another tab.
  std::optional<Tabs::Id> add_tab(const Found& found, const std::string& user);
  /// Moves a copy that cannot be opened to where no viewer will take it or remove it, and tells the user.
  void set_aside(const std::filesystem::path& file, const std::string& problem);

  std::filesystem::path root_;
  std::filesystem::path own_path_;
  JobRunner& runner_;
  Tabs& tabs_;
  Notices& notices_;
  std::map<Tabs::Id, Copy> copies_;
  std::vector<std::shared_ptr<RecoveryFolder>> taken_;
  std::optional<std::uint64_t> job_;     // The runner's revision once the job that is under way has ended.
  std::shared_ptr<double> job_seconds_;  // What that job took of the board's time. It is the job's until then.
  double now_ = 0;
  double not_before_ = 0;
  bool warned_ = false;

  std::unique_ptr<RecoveryFolder> own_;  // The worker makes it, for the first copy.
  FileWorker worker_;
};

}  // namespace wl
