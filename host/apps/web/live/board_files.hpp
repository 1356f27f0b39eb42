// Boards from a browser's bytes, and files for a browser. No file of the server's is read.
#pragma once

#include <string>
#include <vector>

#include "host/apps/web/live/commands.hpp"
#include "host/services/session/document.hpp"

namespace wl::live {

/// These give the board that is to take the place of `old`. They throw InputError and LimitError.
Document opened_board(const Document& old, const Open& file);
Document soup_board(const Document& old, const NewSoup& soup);
Document empty_board(const Document& old);

/// The `file` message that holds the board. Throws LimitError as soon as it is known to be too large.
std::string download_message(const Document& document, Format format, const Warn& warn, const std::stop_token& stop);

}  // namespace wl::live
