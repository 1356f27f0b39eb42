// Between the public types, which are promised, and the engine's, which may change.
#pragma once

#include <warplife/warplife.hpp>

#include "host/base/error.hpp"
#include "host/engines/table.hpp"
#include "host/services/request/board_files.hpp"

namespace warplife {

/// Runs `work`, and turns the engine's errors into the public one.
auto with_public_errors(const auto& work) {
  try {
    return work();
  } catch (const wl::InputError& error) {
    throw Error(Error::Kind::BadInput, error.what());
  } catch (const wl::LimitError& error) {
    throw Error(Error::Kind::PastLimit, error.what());
  } catch (const wl::Error& error) {
    throw Error(Error::Kind::Failed, error.what());
  }
}

/// Throws LimitError, with the `advice`, if memory has no room for a result of so many bytes.
void check_result_fits(const Integer& bytes, std::string_view result, std::string_view advice);

wl::BackendOptions backend_options(const Options& options);
wl::PictureRequest picture_request(const PaintOptions& options);

Backend public_backend(const wl::Backend& board);
Census public_census(const Integer& generation, const wl::Census& counted);
std::vector<Integer> public_state_counts(const wl::Backend& board);
std::vector<StateStyle> public_state_styles(const wl::Rule& rule);
Image public_image(const wl::Picture& picture, const wl::Theme& theme);

}  // namespace warplife
