// `search`: from options and a checkpoint, through a soup search, to files and a summary.
#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <utility>

#include "host/apps/cli/by_soup_file.hpp"
#include "host/apps/cli/checkpoint_lock.hpp"
#include "host/apps/cli/commands.hpp"
#include "host/apps/cli/interrupt.hpp"
#include "host/apps/cli/outputs.hpp"
#include "host/apps/cli/progress.hpp"
#include "host/apps/cli/search_progress.hpp"
#include "host/apps/cli/search_settings.hpp"
#include "host/apps/cli/search_summary.hpp"
#include "host/apps/cli/version.hpp"
#include "host/base/error.hpp"
#include "host/base/workers.hpp"

namespace wl {
namespace {

constexpr std::chrono::milliseconds kDefaultSearchSaving = std::chrono::minutes(1);

class TeamPeers final : public SearchPeers {
 public:
  explicit TeamPeers(Team& team) : team_(team) {}

  [[nodiscard]] int size() const override { return team_.size(); }
  [[nodiscard]] int rank() const override { return team_.rank(); }
  void gather(const std::string& bytes, const Receiver& receive) override { team_.gather(bytes, receive); }
  std::string broadcast(const std::string& bytes) override { return team_.broadcast(bytes); }

 private:
  Team& team_;
};

/// Every member of the team carries one out. Only the leader has findings, and touches files.
class SearchRun final : public SearchObserver {
 public:
  SearchRun(const SearchSettings& settings, Team& team, JobDisplay& display, const Console& console)
      : settings_(settings),
        team_(team),
        display_(display),
        console_(console),
        chatter_{.silent = console.silent || settings.quiet} {}

  int carry_out() {
    check_search_settings(settings_, console_);
    if (settings_.written_paths().size() > (settings_.takes_standard_output() ? 1 : 0)) survive_closed_pipes();
    const BackendOptions backend = team_.own_share(settings_.backend);
    options_ = {.soups = settings_.soups.value_or(kMostSoups),
                .threads = Workers(backend.threads).threads(),
                .by_soup = !settings_.by_soup.empty(),
                .allow_explosive = settings_.allow_explosive};
    engines_ = search_engines(backend, options_.soups);
    team_.lead([this] { prepare(); });
    share_subject();

    const InterruptWatch interrupts;
    team_.lead([this] { display_.begin_search(settings_.soups, console_); });
    const SearchEnd end = search(interrupts.token());
    if (end.outcome == SearchOutcome::Explosive) team_.lead([this] { refuse_explosive_rule(); });
    try {
      team_.lead([&] { finish(end); });
      team_.together([&end] {
        if (end.failure) std::rethrow_exception(end.failure);
      });
    } catch (const RunError& error) {
      throw RunError(error.what() + resume_advice());
    }
    if (end.outcome == SearchOutcome::Finished) return 0;
    if (end.outcome == SearchOutcome::OutOfTime) {
      chatter_.aside(fmt::format("stopped after {} soups: the time limit was reached{}\n",
                                 with_separators(state_.findings.soups), resume_advice()));
      return 0;
    }
    console_.warn(fmt::format("interrupted after {} soups{}", with_separators(state_.findings.soups), resume_advice()));
    return InterruptWatch::exit_status();
  }

  void list_soups(std::string_view lines) override {
    begin_listing();
    by_soup_->add(lines);
  }

  void note_new_kind(const FirstSighting& first) override { progress_->note_new_kind(first); }

  void note_progress(const SearchState& /*state*/) override {
    const Clock::time_point now = Clock::now();
    if (checkpoint_due(now)) save_checkpoint();
    display_.show_search(state_);
    chatter_.aside(progress_->update(now, terminal_columns() - 1));
  }

 private:
  using Clock = SearchProgress::Clock;

  void prepare() {
    for (const std::string& path : settings_.written_paths()) OutputFile::check_writable(path);
    const std::optional<SearchCheckpoint> saved = open_checkpoint();
    if (saved) state_ = saved->state;
    state_.subject = settings_.subject(saved ? &saved->state.subject : nullptr);
    const std::uint64_t done = state_.findings.soups;
    if (done > options_.soups) {
      throw InputError(fmt::format("--soups {}: {} already has {} soups, and --soups counts those too",
                                   with_separators(options_.soups), settings_.checkpoint, with_separators(done)));
    }
    if (saved) {
      saved_soups_ = done;
      saved_listing_ = saved->by_soup;
    }
    if (options_.by_soup) by_soup_.emplace(settings_.by_soup);
    if (by_soup_ && done != 0) {
      listing_begun_ = true;
      if (!by_soup_->resume(saved_listing_)) console_.warn(fmt::format("--by-soup starts at soup {}", state_.next()));
    }
    if (saved) {
      chatter_.aside(
          fmt::format("resuming root {} after {} soups\n", state_.subject.series.root, with_separators(done)));
    } else if (settings_.root.empty()) {
      chatter_.aside(
          fmt::format("searching root {}{}\n", state_.subject.series.root,
                      settings_.soups || settings_.end_time ? "" : "; Ctrl+C ends the search and shows its census"));
    }
  }

  /// Absent unless the search resumes.
  std::optional<SearchCheckpoint> open_checkpoint() {
    const std::string& path = settings_.checkpoint;
    if (path.empty()) return std::nullopt;
    if (OutputFile::replaced_file(path).empty()) {
      throw InputError(fmt::format("--checkpoint {}: a search can resume only from an ordinary file", path));
    }
    lock_.emplace(path);
    if (!std::filesystem::exists(path)) return std::nullopt;
    return load_search_checkpoint(path);
  }

  /// So only the leader needs the checkpoint and any rule file.
  void share_subject() {
    std::string bytes;
    if (team_.leads()) put_subject(bytes, state_.subject);
    bytes = team_.broadcast(bytes);
    wlife::ByteReader reader(bytes);
    if (!team_.leads()) state_.subject = take_subject(reader);
  }

  SearchEnd search(const std::stop_token& interrupt) {
    team_.any(false);  // From here on, a signal to any member must save the search.
    saved_at_ = Clock::now();
    progress_.emplace(state_, settings_.soups, chatter_.interactive(), saved_at_);
    TeamPeers peers(team_);
    const TimeLimit limit(settings_.end_time, interrupt);
    SearchEnd end = run_search(state_, options_, engines_, *this, peers, limit.token());
    if (end.outcome == SearchOutcome::Interrupted && !team_.any(interrupt.stop_requested())) {
      end.outcome = SearchOutcome::OutOfTime;
    }
    chatter_.aside(progress_->erase());
    return end;
  }

  /// An earlier list stays until there is something to replace it with.
  void begin_listing() {
    if (!std::exchange(listing_begun_, true)) by_soup_->start_anew();
  }

  [[nodiscard]] bool checkpoint_due(Clock::time_point now) const {
    const std::uint64_t soups = state_.findings.soups;
    // The first comes early, to keep a generated root; but an explosive rule leaves none.
    if (settings_.checkpoint.empty() || soups < kTrialSoups || soups == saved_soups_) return false;
    if (!saved_soups_) return true;
    if (const BigInt* count = std::get_if<BigInt>(&settings_.checkpoint_every)) return soups - *saved_soups_ >= *count;
    const auto* time = std::get_if<std::chrono::milliseconds>(&settings_.checkpoint_every);
    return now - saved_at_ >= (time != nullptr ? *time : kDefaultSearchSaving);
  }

  void save_checkpoint() {
    // A list that this run has not continued lacks soups, unless the run has added none.
    FilePrefix listing = state_.findings.soups == saved_soups_ ? saved_listing_ : FilePrefix();
    if (by_soup_) listing = by_soup_->synchronise();
    save_search_checkpoint(state_, listing, settings_.checkpoint);
    saved_soups_ = state_.findings.soups;
    saved_listing_ = listing;
    saved_at_ = Clock::now();
  }

  [[noreturn]] void refuse_explosive_rule() const {
    const SearchSubject& subject = state_.subject;
    throw LimitError(
        fmt::format("{} is explosive: at least {} of the first {} soups spread over the plane without end.\n"
                    "To watch one: {}\nTo search it anyway, slowly, give --allow-explosive.",
                    subject.rule.name(), kTrialExplosions, kTrialSoups,
                    view_soup_command(subject, trial_explosions(state_).front())));
  }

  /// The checkpoint goes first, since a second Ctrl+C quits. One file that fails does not cost the others.
  void finish(const SearchEnd& end) {
    WriteFailures failures(console_, end.failure);
    if (!settings_.checkpoint.empty()) failures.attempt([this] { save_checkpoint(); });
    const bool failed = end.outcome == SearchOutcome::Failed;
    const bool writes = !settings_.outputs.empty() && (!failed || end.work.soups != 0);
    const bool prints = !failed && (console_.json || !settings_.quiet);
    if (writes || prints) {
      const SearchReport report{state_, exact_lifespans(state_, lifespans_shown(), engines_, options_.threads, {}),
                                version_number()};
      for (const SearchOutput& output : settings_.outputs) failures.attempt([&] { write_output(output, report, end); });
      if (prints) failures.attempt([&] { print_summary(report, end); });
    }
    if (state_.findings.unlisted_objects != 0) {
      console_.warn(fmt::format("the census is full at {} kinds, and leaves out {} objects of further kinds",
                                with_separators(kKindsKept), with_separators(state_.findings.unlisted_objects)));
    }
    display_.end_search(state_);
    failures.throw_first();
  }

  /// Each takes as long as a thousand soups, so only those that will be shown are measured.
  [[nodiscard]] std::size_t lifespans_shown() const {
    const auto lists_all = [](const SearchOutput& output) {
      return output.format == SearchOutput::Format::Json || output.format == SearchOutput::Format::Html;
    };
    if (console_.json || std::ranges::any_of(settings_.outputs, lists_all)) return kLongestKept;
    return settings_.quiet ? 0 : 1;
  }

  static void write_output(const SearchOutput& output, const SearchReport& report, const SearchEnd& end) {
    OutputFile file(output.path);
    switch (output.format) {
      case SearchOutput::Format::Json:
        file.write(search_json(report, end).text() + '\n');
        break;
      case SearchOutput::Format::Csv:
        file.write(search_csv(report));
        break;
      case SearchOutput::Format::Html:
        file.write(search_html(report));
        break;
      case SearchOutput::Format::Haul:
        file.write(search_haul(report));
        break;
    }
    file.commit();
  }

  void print_summary(const SearchReport& report, const SearchEnd& end) const {
    if (console_.json) {
      console_.result(search_json(report, end), "");
    } else if (!settings_.quiet) {
      const std::string text = search_text(report, end);
      settings_.takes_standard_output() ? console_.aside(text) : console_.say(text);
    }
  }

  [[nodiscard]] std::string resume_advice() const {
    if (!saved_soups_) return "";
    return fmt::format("\n{} has {} soups. To resume, give the same command again.", settings_.checkpoint,
                       with_separators(*saved_soups_));
  }

  const SearchSettings& settings_;
  Team& team_;
  JobDisplay& display_;
  const Console& console_;
  const Console chatter_;  // For what `--quiet` leaves out.
  SearchOptions options_;
  SearchEngines engines_;
  SearchState state_;
  std::optional<CheckpointLock> lock_;
  std::optional<BySoupFile> by_soup_;
  bool listing_begun_ = false;
  std::optional<SearchProgress> progress_;
  // Of the checkpoint that is on the disk.
  std::optional<std::uint64_t> saved_soups_;
  FilePrefix saved_listing_;
  Clock::time_point saved_at_;
};

}  // namespace

Command search_command(Team& team, JobDisplay& display) {
  const auto settings = std::make_shared<SearchSettings>();
  return {
      .name = "search",
      .summary = "Run random soups to their end, and count the objects that they leave",
      .examples = {"--soups 100000 -o census.html", "--rule B36/S23 --symmetry D4_+1 --root mine --soups 1e4 --json",
                   "--soups 1e9 --checkpoint job.wsearch -o job.csv"},
      .options = search_options(*settings),
      .run = [settings, &team, &display](const Console& console) {
        return SearchRun(*settings, team, display, console).carry_out();
      }};
}

}  // namespace wl
