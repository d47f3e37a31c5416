#include "host/apps/viewer/guard.h"

#include <arpa/inet.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cctype>

namespace sateen::viewer {
namespace {

std::string in_lower_case(std::string text) {
  for (char& letter : text) letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  return text;
}

bool is_numeric(const std::string& address) {
  in6_addr parsed{};
  return inet_pton(AF_INET, address.c_str(), &parsed) == 1 || inet_pton(AF_INET6, address.c_str(), &parsed) == 1;
}

// The port is not looked at, as a tunnel may change it.
std::string without_port(const std::string& host) {
  return host.starts_with('[') ? host.substr(1, host.find(']') - 1) : host.substr(0, host.find(':'));
}

std::string machine_name() {
  std::array<char, 256> name{};
  return gethostname(name.data(), name.size() - 1) == 0 ? name.data() : "localhost";
}

}  // namespace

bool is_loopback(const std::string& address) {
  return address == "localhost" || address == "::1" || (address.starts_with("127.") && is_numeric(address));
}

Guard::Guard(const std::string& address)
    : is_private_(is_loopback(address)), names_{in_lower_case(address), in_lower_case(machine_name())} {}

std::optional<std::string> Guard::objection(const Provenance& request) const {
  const std::string host = in_lower_case(request.host);
  const std::string name = without_port(host);
  // Another site can point a name of its own at this machine, but it cannot own a number.
  if (!is_loopback(name) && (is_private_ || (!is_numeric(name) && std::ranges::count(names_, name) == 0))) {
    return "this is not the viewer's Host; use the address that `sateen view` printed, or name another with --host";
  }
  const bool is_foreign = !request.origin.empty() && in_lower_case(request.origin) != "http://" + host;
  if (is_foreign || request.site == "cross-site" || request.site == "same-site") {
    return "the viewer answers only its own page, and this request has another Origin";
  }
  return std::nullopt;
}

}  // namespace sateen::viewer
