// Numbers and names as the window shows them.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "host/base/big_int.hpp"
#include "host/model/rules/rule.hpp"
#include "kernels/common/states.hpp"

namespace wl {

/// The most of one line of text that a panel shows.
inline constexpr std::size_t kMostLineBytes = 4000;

/// "1,234,567", or past `most_digits` digits "1.2676e30".
std::string count_text(const BigInt& value, int most_digits = 15);

/// Seven letters or so: "36", "99,999", "166.7k", "1.234M", "1.2e30".
std::string brief_count_text(const BigInt& count);

/// "0.5", "60", "1.2k", "35M", "1.1e15".
std::string rate_text(double rate);

/// A share of 1 as "0.0015%", "2.4%" or "50%".
std::string share_text(double share);

/// Cells to pixels, as Golly writes it: "1:8" zoomed in, "32:1" and "2^40:1" zoomed out.
std::string scale_text(double zoom);

/// "3", or where the rule names it "3  conductor".
std::string state_text(const Rule& rule, State state);

/// UTF-8 `text`, cut between letters and ended with an ellipsis if it is longer than `most_bytes`.
std::string shortened(std::string_view text, std::size_t most_bytes);

/// As many of a pattern's comments as can be laid out in every frame, and then a line that counts the rest.
std::vector<std::string> comments_to_show(const std::vector<std::string>& comments);

/// `message` with a capital, since errors are worded to follow "error:". One that begins with a file's name keeps its
/// case.
std::string as_sentence(std::string message);

/// `lines` for a column narrower than they were written for: one that begins in lower case joins the one before.
std::string reflowed(std::string lines);

/// Its numbers are exact up to 100 digits. Wayland disconnects a program whose title passes about 4,000 bytes.
std::string window_title(const std::string& name, bool modified, const BigInt& generation, const BigInt& population);

}  // namespace wl
