#include "host/results/page/page.h"

#include <fmt/core.h>

#include "host/results/page/assets.h"
#include "host/results/page/playback.h"
#include "sateen/error.h"

namespace sateen::viewer {
namespace {

constexpr double kLargestPage = 1e9;  // bytes: a browser holds all of it in one tab's memory
constexpr double kMostFit = 1e8;      // bytes of fit maps, which take more room and time than the positions

// The scripts stay modules, and import one another by these names.
std::string import_map() {
  std::string entries;
  for (const auto& [name, text] : assets()) {
    if (!name.ends_with(".js")) continue;
    entries += fmt::format(R"({}"{}": "data:text/javascript;charset=utf-8;base64,{}")", entries.empty() ? "" : ",\n",
                           name, base64(fmt::format("{}//# sourceURL={}\n", text, name)));
  }
  return R"(<script type="importmap">{"imports": {)" + entries + "}}</script>\n";
}

std::string inert_block(std::string_view id, std::string_view packet) {
  return fmt::format(R"(<script type="application/octet-stream" id="packet-{}">{}</script>)", id, base64(packet));
}

}  // namespace

std::string base64(std::string_view bytes) {
  constexpr std::string_view kDigits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  std::string text;
  text.reserve(bytes.size() / 3 * 4 + 4);
  for (std::size_t at = 0; at < bytes.size(); at += 3) {
    const std::string_view group = bytes.substr(at, 3);
    unsigned bits = 0;
    for (const char byte : group) bits = bits << 8U | static_cast<unsigned char>(byte);
    bits <<= 8 * (3 - group.size());
    for (std::size_t k = 0; k < 4; ++k) text += k <= group.size() ? kDigits[bits >> (18 - 6 * k) & 63U] : '=';
  }
  return text;
}

std::string served_page() {
  constexpr std::string_view kMark = "<!-- style and scripts -->\n";
  std::string page(asset("index.html"));
  return page.replace(page.find(kMark), kMark.size(),
                      fmt::format("<style>\n{}</style>\n{}", asset("style.css"), import_map()));
}

void write_standalone_page(const std::filesystem::path& folder, const std::function<void(std::string_view)>& write) {
  Playback playback(folder);
  const int frames = playback.last_frame() - playback.first_frame() + 1;
  const auto size_of_frames = [&](bool with_fit) {
    return 4.0 / 3 * frames * static_cast<double>(playback.frame(playback.last_frame(), false, with_fit).size());
  };
  const double size = size_of_frames(false);
  if (size > kLargestPage) {
    throw Error(
        fmt::format("{}: its {} frames would make a page of {:.1f} GB, and a browser opens about {:.0f} GB; "
                    "use `sateen view {}`, which streams them",
                    folder.string(), frames, size / 1e9, kLargestPage / 1e9, folder.string()));
  }
  const bool all_have_fit = size_of_frames(true) - size <= kMostFit;
  const std::string page = served_page();
  const std::size_t end = page.rfind("</body>");
  write(page.substr(0, end));
  write(inert_block("mesh", playback.mesh()));
  for (int index = playback.first_frame(); index <= playback.last_frame(); ++index) {
    write(inert_block(std::to_string(index),
                      playback.frame(index, true, all_have_fit || index == playback.last_frame())));
  }
  write(page.substr(end));
}

}  // namespace sateen::viewer
