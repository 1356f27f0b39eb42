// `run`: from a request to a board, through the loop, to files and a summary.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include "host/apps/cli/checkpoint_lock.hpp"
#include "host/apps/cli/commands.hpp"
#include "host/apps/cli/interrupt.hpp"
#include "host/apps/cli/output_checks.hpp"
#include "host/apps/cli/progress.hpp"
#include "host/apps/cli/run_loop.hpp"
#include "host/base/error.hpp"
#include "host/io/formats/arrays.hpp"

namespace wl {
namespace {

/// Absent for a run that only settling can end.
std::optional<BigInt> target_generation(const RunSettings& settings, const BigInt& start) {
  if (settings.to && *settings.to < start) {
    throw InputError(
        fmt::format("--to {}: the pattern is already at generation {}", settings.to->get_str(), start.get_str()));
  }
  if (settings.to || (settings.until_stable && !settings.generations)) return settings.to;
  if (settings.end_time && !settings.generations) return std::max<BigInt>(start, BigInt(1) << kMaxCountBits);
  return BigInt(start + settings.generations.value_or(0));
}

/// The settings for a second run, which writes nothing but the films of `settings`, and with a `snapshot_crop` its
/// snapshots.
RunSettings replay_settings(RunSettings settings, std::optional<BigRect> snapshot_crop) {
  std::erase_if(settings.outputs, [](const std::string& path) { return !names_film(path); });
  settings.checkpoint = settings.stats = "";
  if (!snapshot_crop) settings.snapshot = "";
  settings.snapshot_crop = std::move(snapshot_crop);
  settings.checkpoint_every = {};
  settings.until_stable = false;
  return settings;
}

class Run {
 public:
  Run(const RunSettings& settings, Team& team, JobDisplay& display, const Console& console)
      : settings_(settings),
        team_(team),
        display_(display),
        console_(console),
        failures_(console),
        unwritten_(settings.outputs) {}

  int carry_out() {
    prepare();
    try {
      make_passes();
      failures_.throw_first();
    } catch (const RunError& error) {
      throw RunError(error.what() + resume_advice());
    }
    report();
    if (record_.outcome == Outcome::PastLimit) throw LimitError(early_end_message());
    if (record_.outcome == Outcome::Finished) return 0;
    if (record_.outcome == Outcome::OutOfTime) {
      // With a checkpoint the film is only put off: the run that finishes the job draws it.
      if (!unwritten_.empty() && !checkpointed_) throw LimitError(early_end_message());
      if (!unwritten_.empty() || film_end_) {
        console_.warn(early_end_message());
      } else if (!settings_.quiet) {
        console_.aside(early_end_message() + '\n');
      }
      return 0;
    }
    console_.warn(early_end_message());
    return InterruptWatch::exit_status();
  }

 private:
  void prepare() {
    const Warn warn = [this](const std::string& warning) { console_.warn(warning); };
    check_run_settings(settings_, console_);
    if (settings_.has_files_to_lose()) survive_closed_pipes();
    team_.lead([&] {
      check_outputs_writable(settings_);
      if (!settings_.checkpoint.empty()) lock_.emplace(settings_.checkpoint);
    });
    team_.together([&] { plan_ = plan_board(settings_.board, settings_.backend.max_memory); });
    for (const std::string& warning : plan_.warnings) warn(warning);
    target_ = target_generation(settings_, plan_.pattern.generation);
    team_.together([&] { job_.emplace(settings_, plan_, target_, warn); });
    if (const FilmReach* film = job_->film_reach()) check_frame_count(settings_, film->start(), *target_);
    team_.lead([&] { check_outputs_fit(settings_, plan_, target_, warn); });
    warn_of_unframed_outputs(settings_, plan_.pattern.grid, warn);
    team_.announce(plan_, settings_.backend);
    display_.begin_run(settings_.board, settings_.has_target() ? target_ : std::nullopt, console_);
  }

  /// A film needs a pass of its own if its region is not known, or if it began before the run, and so do arrays that
  /// must have one size. All else is saved first.
  void make_passes() {
    FilmReach* const reach = job_->film_reach();
    std::optional<BigRect> region;
    if (reach != nullptr) region = known_film_region(settings_, job_->film_start().value_or(plan_));
    if (reach == nullptr || (region && !job_->film_start())) {
      record_ = make_pass(settings_, std::move(plan_), target_, region, nullptr);
      return;
    }
    if (settings_.end_time && !region && settings_.checkpoint.empty()) {
      console_.warn(
          "without --region a film is drawn in a second pass, so there will be none if the first reaches --time-limit");
    }
    const Grid grid = plan_.pattern.grid;
    const bool replays_snapshots = settings_.replays_snapshots(grid);
    RunSettings first = settings_;
    if (replays_snapshots) unwritten_.push_back(std::exchange(first.snapshot, ""));
    record_ = make_pass(first, plan_, target_, std::nullopt, region ? nullptr : reach);
    if (record_.outcome != Outcome::Finished) return;
    if (!region && settings_.writes(names_film)) region = reach->region(grid);
    const RunSettings second = replay_settings(
        settings_, replays_snapshots ? std::optional(formats::array_extent(grid, reach->bounds())) : std::nullopt);
    if (job_->film_start()) {
      Notes notes = std::move(plan_.pattern.notes);  // The start is kept without them.
      plan_ = *job_->film_start();
      plan_.pattern.notes = std::move(notes);
    }
    std::erase(unwritten_, settings_.snapshot);
    failures_.attempt([&] {
      const RunRecord filming = make_pass(second, std::move(plan_), record_.watched_to, region, nullptr);
      record_.outcome = filming.outcome;
      record_.limit = filming.limit;
      if (filming.outcome == Outcome::OutOfTime) film_end_ = filming.watched_to;
    });
  }

  RunRecord make_pass(const RunSettings& settings, BoardPlan plan, const std::optional<BigInt>& target,
                      const std::optional<BigRect>& film_region, FilmReach* reach) {
    quit_on_stop_signals();  // Loading a pattern or filling a soup leaves nothing to save.
    const std::unique_ptr<Backend> board = team_.open(plan, settings.backend);
    plan.pattern.cells = std::make_shared<Cells>();  // The board has its own copy.
    SettlingOptions waiting{.log = job_->watch_log()};
    if (settings.until_stable && job_->wait_start()) waiting.start = team_.open(*job_->wait_start(), settings.backend);

    const InterruptWatch interrupts;
    team_.any(false);  // Once a job shows any output, a signal to any of its ranks must save it.
    Outputs outputs(settings, team_, console_, plan, *job_, film_region, interrupts.token());
    RunRecord record;
    const DisplayedBoard displayed(display_, *board);
    try {
      const ProgressBar bar({.silent = console_.silent || settings.quiet}, *board,
                            {.target = settings.has_target() ? target : std::nullopt,
                             .end_time = settings.end_time,
                             .logs = !settings.takes_standard_error()});
      record = RunLoop(settings, team_, *board, outputs, display_, reach, interrupts.token())
                   .run(target, std::move(waiting));
    } catch (const RunError&) {
      note_checkpoint(outputs);
      throw;
    }
    const std::unique_ptr<Backend> settled = record.settling ? std::move(record.settling->board) : nullptr;
    const Backend& result = settled ? *settled : *board;
    const bool saves = record.outcome == Outcome::Finished || record.outcome == Outcome::OutOfTime;
    for (const std::string& path : outputs.finish(result, saves, failures_)) std::erase(unwritten_, path);
    note_checkpoint(outputs);
    display_.end_run(result);
    if (!summary_ && !failures_.any()) {
      const bool reported = console_.json || !settings.quiet;
      summary_ = reported ? summarise_board(result, console_.json) : BoardSummary{result.generation()};
    }
    if (saves && !unwritten_.empty() && team_.any(interrupts.token().stop_requested())) {
      record.outcome = Outcome::Interrupted;
    }
    return record;
  }

  void note_checkpoint(const Outputs& outputs) {
    if (outputs.checkpointed()) checkpointed_ = outputs.checkpointed();
  }

  void report() const {
    if (console_.json) {
      console_.result(json_summary(settings_.board, *summary_, record_), "");
    } else if (!settings_.quiet) {
      const std::string text = text_summary(*summary_, record_);
      settings_.takes_standard_output() ? console_.aside(text) : console_.say(text);
    }
  }

  [[nodiscard]] std::string resume_advice() const {
    if (!checkpointed_) return "";
    return fmt::format("\nTo resume from generation {}, give {} as the pattern.", with_separators(*checkpointed_),
                       settings_.checkpoint);
  }

  [[nodiscard]] std::string early_end_message() const {
    const bool interrupted = record_.outcome == Outcome::Interrupted;
    std::string message = fmt::format("{} at generation {}", interrupted ? "interrupted" : "stopped",
                                      with_separators(summary_->generation));
    if (record_.outcome == Outcome::PastLimit) message += ": " + record_.limit;
    if (record_.outcome == Outcome::OutOfTime) message += ": the time limit was reached";
    if (film_end_) message += fmt::format("\nThe film ends at generation {}.", with_separators(*film_end_));
    if (!unwritten_.empty()) message += fmt::format("\nNot written: {}.", fmt::join(unwritten_, ", "));
    return message + resume_advice();
  }

  const RunSettings& settings_;
  Team& team_;
  JobDisplay& display_;
  const Console& console_;
  std::optional<CheckpointLock> lock_;
  BoardPlan plan_;
  std::optional<BigInt> target_;
  std::optional<JobState> job_;
  WriteFailures failures_;
  std::vector<std::string> unwritten_;  // Of `--output`, and snapshots that wait for the second pass.
  std::optional<BigInt> checkpointed_;
  std::optional<BoardSummary> summary_;
  RunRecord record_;
  std::optional<BigInt> film_end_;  // If the second pass ran out of time.
};

}  // namespace

Command run_command(Team& team, JobDisplay& display) {
  const auto settings = std::make_shared<RunSettings>();
  return {.name = "run",
          .summary = "Advance a pattern or a soup, and report or save the result",
          .examples = {"acorn -g 5206 -o ash.rle", "gosper-gun -g 2^100", "r-pentomino --until-stable",
                       "--soup 4096x4096 --grid torus -g 1000 --json", "gosper-gun -g 120 -o gun.gif"},
          .options = run_options(*settings),
          .run = [settings, &team, &display](const Console& console) {
            return Run(*settings, team, display, console).carry_out();
          }};
}

}  // namespace wl
