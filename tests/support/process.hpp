// For tests that use a program as a user does: a folder of their own, and processes started in it.
#pragma once

#include <sys/types.h>

#include <filesystem>
#include <functional>
#include <ostream>
#include <string>
#include <vector>

namespace wl {

/// A new, empty folder, which is removed with all that it holds.
class Scratch {
 public:
  Scratch();
  ~Scratch();
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  [[nodiscard]] std::string operator/(const std::string& name) const { return path_ / name; }

  /// Empty if there is no such file.
  [[nodiscard]] std::string read(const std::string& name) const;
  void write(const std::string& name, const std::string& bytes) const;
  /// Sorted.
  [[nodiscard]] std::vector<std::string> names() const;

 private:
  std::filesystem::path path_;
};

struct Finished {
  int status = 0;  ///< The exit status, or minus the signal that killed the process.
  std::string out;
  std::string err;
};

std::ostream& operator<<(std::ostream& stream, const Finished& finished);

/// A bash command line that runs in the background. It is killed if nobody waits for it.
class Process {
 public:
  /// Runs in `folder`, with no input, and with the built programs first on its PATH. Begin `command` with `exec` for
  /// signals to reach the program and not the shell.
  Process(const Scratch& folder, const std::string& command);
  ~Process();
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;

  /// The name of the program that it is running now: "bash" until its `exec`.
  [[nodiscard]] std::string program() const;
  void signal(int number) const;
  Finished wait();

 private:
  Scratch streams_;
  pid_t id_ = 0;
};

/// Runs a Process to its end.
Finished shell(const Scratch& folder, const std::string& command);

/// Polls for up to five minutes, or the seconds in WARPLIFE_TEST_PATIENCE. Returns whether `condition` came true.
bool eventually(const std::function<bool()>& condition);

}  // namespace wl
