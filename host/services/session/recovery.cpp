#include "host/services/session/recovery.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <random>

#include "host/base/error.hpp"
#include "host/base/memory.hpp"
#include "host/model/pattern/stoppable_cells.hpp"

namespace wl {
namespace {

constexpr double kLeastSecondsBetweenCopies = 1;
/// The pause after a copy is at least this many times what it took of the board's time.
constexpr double kPausePerCopy = 20;
constexpr std::uint64_t kMostRecoveryBytes = std::uint64_t{1} << 30;

std::string unique_folder_name() {
  std::random_device random;
  return fmt::format("{:08x}{:08x}", random(), random());
}

}  // namespace

Recovery::Recovery(std::filesystem::path root, JobRunner& runner, Tabs& tabs, Desktop& desktop, Notices& notices)
    : root_(std::move(root)),
      own_path_(root_ / unique_folder_name()),
      runner_(runner),
      tabs_(tabs),
      notices_(notices),
      worker_([&desktop] { desktop.wake(); },
              [this](const std::string& problem) {
                if (!std::exchange(warned_, true)) notices_.warn("Unsaved edits would not survive a crash: " + problem);
              }) {}

void Recovery::restore(const std::string& user, std::function<void(Tabs::Id)> then) {
  if (root_.empty()) return;
  worker_.post([this, user, then = std::move(then)](const std::stop_token& stop) -> FileWorker::Reply {
    const auto folders = RecoveryFolder::take_abandoned(root_);
    if (folders.empty()) return {};
    std::vector<Found> found;
    std::map<std::filesystem::path, std::string> unreadable;
    for (const auto& folder : folders) {
      for (const std::filesystem::path& file : folder->copies()) {
        throw_if_stopped(stop);
        try {
          found.push_back({file, read_tab_origin(file)});
        } catch (const Error& error) {
          unreadable[file] = error.what();
        }
      }
    }
    return [this, user, then, folders, found, unreadable] {
      taken_.insert(taken_.end(), folders.begin(), folders.end());
      for (const auto& [file, problem] : unreadable) set_aside(file, problem);
      std::vector<Tabs::Id> added;
      for (const Found& copy : found) {
        if (const std::optional<Tabs::Id> tab = add_tab(copy, user)) added.push_back(*tab);
      }
      if (added.empty()) return;
      notices_.warn(added.size() == 1 ? "Recovered a tab with unsaved edits"
                                      : fmt::format("Recovered {} tabs with unsaved edits", added.size()));
      then(added.front());
    };
  });
}

std::optional<Tabs::Id> Recovery::add_tab(const Found& found, const std::string& user) {
  const auto make = [found, user](const Document& front, const BackendOptions& options) {
    Document document({.pattern = found.file.string(), .rule_folders = front.state().rule_folders}, options);
    document.mark_recovered(found.origin.name, found.origin.source_path, found.origin.saved_path);
    document.set_user(user);
    return document;
  };
  const auto on_failure = [this, file = found.file](const std::string& problem) { set_aside(file, problem); };
  const std::optional<Tabs::Id> tab =
      tabs_.add_unopened({.name = found.origin.name, .modified = true}, make, on_failure);
  if (tab) copies_[*tab].file = found.file;
  return tab;
}

void Recovery::set_aside(const std::filesystem::path& file, const std::string& problem) {
  std::erase_if(copies_, [&file](const auto& entry) { return entry.second.file == file; });
  const auto kept = root_ / fmt::format("{}-{}", file.parent_path().filename().string(), file.filename().string());
  worker_.post([this, file, kept, problem](const std::stop_token&) {
    std::filesystem::rename(file, kept);
    return [this, kept, problem] {
      notices_.error(
          fmt::format("Some unsaved edits could not be opened, and are kept in {}: {}", kept.string(), problem));
    };
  });
}

bool Recovery::tick(double now, bool board_free) {
  if (root_.empty()) return false;
  now_ = now;
  const bool changed = worker_.collect();
  if (job_ && runner_.revision() >= *job_) {
    job_.reset();
    not_before_ = now + std::max(kLeastSecondsBetweenCopies, kPausePerCopy * *job_seconds_);
  }
  remove_needless_copies();
  const Tabs::Tab* const tab = job_ || !worker_.idle() ? nullptr : outdated_tab();
  if (tab == nullptr) return changed;
  if (tab->id != tabs_.front()) {
    write(tab->id, tab->state, tab->state.packed->bytes() <= kMostRecoveryBytes ? tab->state.packed : std::nullopt);
  } else if (board_free && now >= not_before_) {
    copy_front();
  }
  return changed;
}

std::optional<double> Recovery::due() const {
  if (job_ || !worker_.idle() || not_before_ <= now_ || outdated_tab() == nullptr) return std::nullopt;
  return not_before_;
}

const Tabs::Tab* Recovery::outdated_tab() const {
  const Tabs::Tab* front = nullptr;
  if (root_.empty()) return front;
  for (const Tabs::Tab& tab : tabs_.all()) {
    const DocumentState& state = tabs_.state(tab);
    if (!state.modified || !state.timeline) continue;
    if (const auto found = copies_.find(tab.id); found != copies_.end()) {
      const Copy& copy = found->second;
      const bool same_edits = copy.edits == state.edits && copy.notes == state.notes;
      // A board that has gone back before its edits must not replace the copy that has them.
      if (copy.timeline.lock() == state.timeline && (same_edits || state.edits_ahead)) continue;
    }
    if (tab.id != tabs_.front()) return &tab;
    front = &tab;
  }
  return front;
}

void Recovery::copy_front() {
  // The job times itself, since the main thread may hear of its end much later.
  job_seconds_ = std::make_shared<double>();
  const auto work = [this, tab = tabs_.front(), took = job_seconds_](Document& document, const std::stop_token& stop) {
    const auto began = std::chrono::steady_clock::now();
    auto cells = Snapshot::of_board(*document.board(), std::min(document.copy_budget(), kMostRecoveryBytes), stop);
    *took = std::chrono::duration<double>(std::chrono::steady_clock::now() - began).count();
    if (!cells) throw_if_stopped(stop);
    return [this, tab, state = document.state(), cells = std::move(cells)] { write(tab, state, cells); };
  };
  runner_.post(JobRunner::Kind::Playback, "", work);
  job_ = runner_.posted();
}

void Recovery::write(Tabs::Id tab, const DocumentState& state, const std::optional<Snapshot>& cells) {
  Copy& copy = copies_[tab];
  if (copy.file.empty()) copy.file = own_path_ / fmt::format("{}.wlife", tab);
  copy.timeline = state.timeline;
  // Cells that lack some edits are better than none, but stay outdated.
  copy.edits = state.edits_ahead ? UINT64_MAX : state.edits;
  copy.notes = state.notes;
  if (!cells) {
    if (std::exchange(copy.warned_of_size, true)) return;
    return notices_.warn(state.name + " is too large to be recovered after a crash, so save it to keep your edits");
  }
  worker_.post([this, file = copy.file, cells = *cells, notes = state.notes,
                origin = TabOrigin{state.name, state.source_path, state.saved_path}](const std::stop_token& stop) {
    if (!own_ && file.parent_path() == own_path_) own_ = RecoveryFolder::make(own_path_);
    Pattern pattern = cells.pattern();
    pattern.notes = *notes;
    write_recovery_copy(file, pattern, origin, stop);
    return FileWorker::Reply{};
  });
}

void Recovery::remove_needless_copies() {
  std::erase_if(copies_, [this](const auto& entry) {
    if (const Tabs::Tab* tab = tabs_.find(entry.first); tab != nullptr && tabs_.state(*tab).modified) return false;
    worker_.post([file = entry.second.file](const std::stop_token&) {
      std::error_code never_written;
      std::filesystem::remove(file, never_written);
      return FileWorker::Reply{};
    });
    return true;
  });
}

void Recovery::finish() {
  worker_.finish();
  for (const auto& [id, copy] : std::exchange(copies_, {})) {
    // The user has not been asked about a tab that came back at the last moment.
    if (const Tabs::Tab* tab = tabs_.find(id); tab != nullptr && !tabs_.state(*tab).timeline) continue;
    std::error_code never_written;
    std::filesystem::remove(copy.file, never_written);
  }
  own_.reset();
  taken_.clear();
  root_.clear();
}

}  // namespace wl
