// Keeps the pages of other sites, open in the same browser, away from the server.
#pragma once

#include <optional>
#include <string>
#include <vector>

namespace sateen::viewer {

// Headers of a request; empty where it has none.
struct Provenance {
  std::string host;
  std::string origin;
  std::string site;  // Sec-Fetch-Site, unless the request is for the page itself, to which anyone may link
};

// Whether only this machine can reach a server that listens there.
bool is_loopback(const std::string& address);

class Guard {
 public:
  // `address` is what the server listens on.
  explicit Guard(const std::string& address);

  // Why the request is refused, if it is.
  [[nodiscard]] std::optional<std::string> objection(const Provenance& request) const;

 private:
  bool is_private_;
  std::vector<std::string> names_;
};

}  // namespace sateen::viewer
