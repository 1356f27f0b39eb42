// What the options of `search` say.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "host/apps/cli/run_settings.hpp"
#include "host/services/search/search_subject.hpp"

namespace wl {

struct SearchOutput {
  enum class Format : std::uint8_t { Json, Csv, Html, Haul };

  std::string path;
  Format format = Format::Json;
};

struct SearchSettings {
  // What these leave open is the checkpoint's, if there is one.
  std::string rule;
  std::vector<std::string> rule_folders;
  std::optional<SoupSymmetry> symmetry;
  std::string root;
  std::optional<std::uint64_t> first;

  std::optional<std::uint64_t> soups;
  EndTime end_time;
  bool allow_explosive = false;
  BackendOptions backend;

  std::vector<SearchOutput> outputs;
  std::string by_soup;
  std::string checkpoint;
  Interval checkpoint_every;
  bool quiet = false;

  [[nodiscard]] std::vector<std::string> written_paths() const;
  /// Whether a file goes to standard output, so that the summary cannot.
  [[nodiscard]] bool takes_standard_output() const;

  /// The soups that are asked for, given those of the checkpoint, if any. Throws InputError if they are others.
  [[nodiscard]] SearchSubject subject(const SearchSubject* saved) const;
};

/// They write to `settings`, which must outlive them.
std::vector<Option> search_options(SearchSettings& settings);

/// Refuses options that contradict each other, or that would do nothing. Throws InputError.
void check_search_settings(const SearchSettings& settings, const Console& console);

}  // namespace wl
