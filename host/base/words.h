// Words for error messages.
#pragma once

#include <span>
#include <string>
#include <string_view>

namespace sateen {

// ASCII letters only, whatever the locale.
std::string lower_case(std::string_view text);

// Without the spaces and tabs at its ends.
std::string_view trimmed(std::string_view text);

// With each control character as an escape, such as \x1b, so that a terminal or a log takes it all for one line of
// text.
std::string printable(std::string_view text);

// The start of a text, short enough to quote, with control characters made visible.
std::string excerpt(std::string_view text);

// Says which of `known` was probably meant by `word`, and lists them all.
std::string suggestion(std::string_view word, std::span<const std::string_view> known);

// Throws Error unless it is one of `names`. `place` is the option that gave the name, and `kind` what it should name.
void require_among(std::span<const std::string_view> names, std::string_view name, std::string_view kind,
                   std::string_view place);

}  // namespace sateen
