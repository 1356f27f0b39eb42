#include "host/apps/cli/outputs.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>

#include "host/base/error.hpp"
#include "host/io/formats/write.hpp"
#include "host/model/pattern/stoppable_cells.hpp"

namespace wl {

void WriteFailures::attempt(const std::function<void()>& write) {
  try {
    write();
  } catch (const Error& error) {
    if (first_) console_.error(error.what());
    if (!first_) first_ = std::current_exception();
  }
}

void WriteFailures::throw_first() const {
  if (first_) std::rethrow_exception(first_);
}

Outputs::Outputs(const RunSettings& settings, Team& team, const Console& console, const BoardPlan& plan,
                 const JobState& job, const std::optional<BigRect>& film_region, std::stop_token stop)
    : settings_(settings),
      team_(team),
      console_(console),
      job_(job),
      saving_{.notes = plan.pattern.notes,
              .picture = settings.picture,
              .threads = settings.backend.threads,
              .warn = [&console](const std::string& warning) { console.warn(warning); },
              .stop = std::move(stop)} {
  if (film_region) film_framing_ = requested_framing(*film_region, settings.picture, saving_.warn);
  const BigInt& start = plan.pattern.generation;
  const BigInt past_sample = start - settings.sampling().latest(start);
  team_.lead([&] {
    for (const std::string& path : settings.outputs) {
      if (film_framing_ && names_film(path)) films_.emplace_back(path, film_framing_->size, settings);
    }
    if (!settings.stats.empty()) open_stats(plan);
    std::error_code absent;
    continues_snapshots_ = plan.resumed && settings.numbers_snapshots() &&
                           std::filesystem::exists(settings.snapshot_path(start - past_sample), absent);
  });
  continues_rows_ = team_.any(continues_rows_ && past_sample != 0);
  continues_snapshots_ = team_.any(continues_snapshots_ && past_sample != 0);
}

void Outputs::open_stats(const BoardPlan& plan) {
  stats_.emplace(settings_.stats, plan.pattern.rule.shape().states);
  if (!plan.resumed) return stats_->start_anew();
  const BigInt& start = plan.pattern.generation;
  const std::optional<BigInt> last = stats_->resume(start, job_.inherited_rows());
  continues_rows_ = last.has_value();
  if (last && settings_.sampling().next(*last).value_or(start) < start) {
    console_.warn(fmt::format("{} has no rows after generation {}, and the run goes on from {}", settings_.stats,
                              with_separators(*last), with_separators(start)));
  }
}

bool Outputs::wants_samples() const { return film_framing_ || !settings_.stats.empty() || !settings_.snapshot.empty(); }

bool Outputs::wants_only_censuses(const Backend& board) const {
  return !settings_.stats.empty() && !film_framing_ && settings_.snapshot.empty() && board.shape().states == 2 &&
         settings_.sampling().step() != nullptr;
}

void Outputs::add_rows(const Backend& board, const BigInt& first, std::span<const Census> censuses) {
  if (censuses.empty()) return;
  const BigInt step = *settings_.sampling().step();
  row_ = first + step * (censuses.size() - 1);
  try {
    team_.lead([&] { stats_->add(first, step, censuses); });
  } catch (const RunError&) {
    checkpoint_and_rethrow(board);
  }
}

void Outputs::sample(const Backend& board) { write_samples(board, true, true); }

void Outputs::sample_first(const Backend& board) { write_samples(board, !continues_rows_, !continues_snapshots_); }

void Outputs::write_samples(const Backend& board, bool with_row, bool with_snapshot) {
  const BigInt generation = board.generation();
  const auto is_due = [&](std::optional<BigInt>& last) { return std::exchange(last, generation) != generation; };
  try {
    if (with_row && !settings_.stats.empty() && is_due(row_)) {
      const Census census = board.census();
      const StateCounts counts = board.shape().states > 2 ? board.state_counts() : StateCounts();
      team_.lead([&] { stats_->add(generation, census, counts); });
    }
    if (with_snapshot && !settings_.snapshot.empty() && is_due(snapshot_)) write_snapshot(board);
    if (film_framing_ && is_due(frame_)) {
      team_.lend(board, [this](const Backend& lent) {
        const Picture frame = take_picture(lent, *film_framing_);
        for (FilmFile& film : films_) film.add(frame);
      });
    }
  } catch (const RunError&) {
    checkpoint_and_rethrow(board);
  }
}

void Outputs::checkpoint_and_rethrow(const Backend& board) {
  WriteFailures failures(console_, std::current_exception());
  // If writing the rows is what failed, that has been reported already. The checkpoint keeps the unwritten ones.
  if (!settings_.checkpoint.empty()) failures.attempt([&] { save_checkpoint(board); });
  failures.throw_first();
}

void Outputs::write_snapshot(const Backend& board) {
  const std::string path = settings_.snapshot_path(board.generation());
  if (team_.any(team_.leads() && settings_.is_pattern_file(path))) {
    console_.warn(fmt::format("{} is the pattern, so no snapshot is written over it", path));
    return;
  }
  SaveRequest request = saving_;
  request.picture = picture_series_request(request.picture, board.grid());
  request.warn = [&](const std::string& warning) {
    if (snapshot_warnings_.insert(warning.substr(warning.starts_with(path) ? path.size() : 0)).second)
      console_.warn(warning);
  };
  save(board, path, std::move(request));
}

void Outputs::checkpoint(const Backend& board) {
  // A resumed run keeps the rows before its checkpoint, so they go to the disk first.
  WriteFailures failures(console_);
  if (!settings_.stats.empty()) failures.attempt([this] { team_.lead([this] { stats_->synchronise(); }); });
  if (!settings_.checkpoint.empty()) failures.attempt([&] { save_checkpoint(board); });
  failures.throw_first();
}

void Outputs::save_checkpoint(const Backend& board) {
  const BigInt generation = board.generation();
  if (checkpointed_ == generation) return;
  team_.save_checkpoint(
      board, settings_.checkpoint,
      {.notes = saving_.notes, .threads = saving_.threads, .job = job_.fields(stats_ ? stats_->unwritten_rows() : "")});
  checkpointed_ = generation;
}

std::vector<std::string> Outputs::finish(const Backend& board, bool whole_run, WriteFailures& failures) {
  failures.attempt([&] { checkpoint(board); });
  std::vector<std::string> written;
  if (!whole_run) return written;
  try {
    for (const std::string& path : settings_.outputs) {
      if (names_film(path) && !film_framing_) continue;
      failures.attempt([&] {
        if (names_film(path)) {
          team_.lead([&] { std::ranges::find(films_, path, &FilmFile::path)->finish(); });
        } else {
          save(board, path, saving_);
        }
        written.push_back(path);
      });
    }
  } catch (const Interrupted&) {
    return written;
  }
  return written;
}

void Outputs::save(const Backend& board, const std::string& path, SaveRequest request) {
  if (file_kind(path) == FileKind::Checkpoint) {
    team_.save_checkpoint(board, path, request);
    warn_of_lost_marks(path, request.notes, request.warn);
    return;
  }
  request.crop = settings_.crop(path);
  bool abandoned = false;
  team_.lend(board, [&](const Backend& lent) {
    try {
      save_board(lent, path, request);
    } catch (const Interrupted&) {
      abandoned = true;
    }
  });
  if (team_.any(abandoned)) throw Interrupted();
}

}  // namespace wl
