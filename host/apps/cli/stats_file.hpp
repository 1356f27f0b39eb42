#pragma once

#include <chrono>
#include <optional>
#include <span>
#include <string>

#include "host/apps/cli/append_file.hpp"
#include "host/model/pattern/cell_source.hpp"

namespace wl {

/// The CSV of `--stats`. A write that fails throws RunError.
class StatsFile {
 public:
  /// Opens the file as AppendFile does. A rule of more than two `states` has a further column for each but 0.
  StatsFile(std::string path, int states);

  // Call one of these two before adding rows.

  void start_anew();
  /// Keeps the rows before `generation`, and adds those of `unwritten_rows` that are missing. Returns the generation of
  /// the last row. A file with no such rows is started anew.
  std::optional<BigInt> resume(const BigInt& generation, const std::string& unwritten_rows);

  /// `counts` is read only if there are columns for it.
  void add(const BigInt& generation, const Census& census, const StateCounts& counts);
  /// The same for a two-state board, at `first` and every `step` generations on. A failure loses none of them.
  void add(const BigInt& first, const BigInt& step, std::span<const Census> censuses);
  /// Puts all rows on the disk.
  void synchronise();
  /// After a failure, the rows that the file may lack. Empty for what cannot be resumed, such as a pipe.
  [[nodiscard]] std::string unwritten_rows() const { return file_.resumable() ? file_.pending() : ""; }

 private:
  [[nodiscard]] std::string header() const;
  void append(const BigInt& generation, const Census& census, const StateCounts& counts);
  void flush_if_due();
  void flush();

  AppendFile file_;  // What is pending there is whole lines.
  int state_columns_;
  std::chrono::steady_clock::time_point flushed_;
};

}  // namespace wl
