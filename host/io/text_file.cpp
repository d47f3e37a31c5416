#include "host/io/text_file.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdint>
#include <fstream>
#include <system_error>

#include "host/io/input_limits.h"
#include "host/output/write_error.h"
#include "sateen/error.h"

namespace sateen {
namespace {

thread_local std::vector<std::filesystem::path>* logged_files = nullptr;

constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";

void append_utf8(std::string& text, std::uint32_t code) {
  if (code < 0x80) {
    text += static_cast<char>(code);
    return;
  }
  const unsigned trailing = 1U + static_cast<unsigned>(code >= 0x800) + static_cast<unsigned>(code >= 0x10000);
  text += static_cast<char>((0xFF80U >> trailing) | (code >> (6 * trailing)));
  for (unsigned left = trailing; left > 0; --left) {
    text += static_cast<char>(0x80U | ((code >> (6 * (left - 1))) & 0x3FU));
  }
}

std::string from_utf16(std::string_view bytes, bool big_endian) {
  const auto unit = [&](std::size_t at) {
    const std::uint32_t first = static_cast<unsigned char>(bytes[at]);
    const std::uint32_t second = static_cast<unsigned char>(bytes[at + 1]);
    return big_endian ? (first << 8U) | second : (second << 8U) | first;
  };
  std::string text;
  for (std::size_t at = 0; at + 1 < bytes.size(); at += 2) {
    std::uint32_t code = unit(at);
    if ((code & 0xFC00U) == 0xD800 && at + 3 < bytes.size() && (unit(at + 2) & 0xFC00U) == 0xDC00) {
      at += 2;
      code = 0x10000 + ((code & 0x3FFU) << 10U) + (unit(at) & 0x3FFU);
    }
    append_utf8(text, code);
  }
  return text;
}

// Without a mark, UTF-16 shows by the zero byte of its first character, which is ASCII in every format read here.
std::string to_utf8(std::string_view bytes) {
  if (bytes.size() < 2) return std::string(bytes);
  if (bytes.starts_with("\xFE\xFF") || bytes[0] == '\0') return from_utf16(bytes, true);
  if (bytes.starts_with("\xFF\xFE") || bytes[1] == '\0') return from_utf16(bytes, false);
  return std::string(bytes);
}

void unify_line_ends(std::string& text) {
  std::size_t kept = 0;
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (text[at] == '\r' && text[at + 1] == '\n') continue;
    text[kept++] = text[at] == '\r' ? '\n' : text[at];
  }
  text.resize(kept);
}

std::string last_system_error() { return std::generic_category().message(errno); }

void check_size(const std::filesystem::path& file, std::uintmax_t size, std::size_t limit) {
  if (size <= limit) return;
  throw Error(fmt::format("{}: the file is over the limit of {} MiB; use a smaller one", file.string(), limit >> 20U));
}

std::string read_up_to(const std::filesystem::path& file, std::size_t limit) {
  std::string bytes;
  std::error_code unknown;  // a pipe has no size, and is measured as it is read
  if (const std::uintmax_t size = std::filesystem::file_size(file, unknown); !unknown) {
    check_size(file, size, limit);
    bytes.reserve(size);
  }
  if (logged_files != nullptr) logged_files->push_back(file);
  std::ifstream in(file, std::ios::binary);
  std::array<char, 65536> block{};
  while (in) {
    in.read(block.data(), block.size());
    bytes.append(block.data(), static_cast<std::size_t>(in.gcount()));
    check_size(file, bytes.size(), limit);
  }
  if (in.eof()) return bytes;
  throw Error(fmt::format("{}: cannot read the file ({}); check the path", file.string(), last_system_error()));
}

}  // namespace

std::string decode_text(std::string_view bytes, std::string_view name) {
  std::string text = to_utf8(bytes);
  if (text.starts_with(kByteOrderMark)) text.erase(0, kByteOrderMark.size());
  if (text.ends_with('\x1A')) text.pop_back();  // the end-of-file mark that the Windows copy command adds
  unify_line_ends(text);
  if (const auto zero = std::ranges::find(text, '\0'); zero != text.end()) {
    throw Error(fmt::format("{}:{}: a zero byte, so this is not a text file; save it as UTF-8 text", name,
                            1 + std::count(text.begin(), zero, '\n')));
  }
  return text;
}

bool is_encoded_text(std::string_view bytes) {
  return bytes.starts_with(kByteOrderMark) || bytes.starts_with("\xFE\xFF") || bytes.starts_with("\xFF\xFE") ||
         bytes.substr(0, 2).find('\0') != std::string_view::npos;
}

ReadLog::ReadLog() : files_(std::make_unique<std::vector<std::filesystem::path>>()) { logged_files = files_.get(); }

ReadLog::~ReadLog() { logged_files = nullptr; }

std::string read_bytes(const std::filesystem::path& file) { return read_up_to(file, kMaxFileBytes); }

std::string read_text(const std::filesystem::path& file) {
  return decode_text(read_up_to(file, kMaxTextBytes), file.string());
}

void write_text(const std::filesystem::path& file, std::string_view text) {
  const std::filesystem::path partial = file.string() + ".partial";
  std::error_code error;
  if (file.has_parent_path()) std::filesystem::create_directories(file.parent_path(), error);
  if (!error) {
    std::ofstream out(partial, std::ios::binary);
    out << text;
    out.close();
    if (!out) error.assign(errno != 0 ? errno : EIO, std::generic_category());
  }
  if (!error) std::filesystem::rename(partial, file, error);
  if (!error) return;
  const std::string reason = error.message();
  std::filesystem::remove(partial, error);
  throw WriteError(
      fmt::format("{}: cannot write the file ({}); choose a writable folder with free space", file.string(), reason));
}

}  // namespace sateen
