#pragma once

#include <warplife/warplife.hpp>

namespace warplife {

inline std::optional<Error::Kind> thrown_kind(const std::function<void()>& work) {
  try {
    work();
  } catch (const Error& error) {
    return error.kind();
  }
  return std::nullopt;
}

}  // namespace warplife
