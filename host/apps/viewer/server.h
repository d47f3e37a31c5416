// Serves the page, and the one thing that it shows. No request names a file.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>

namespace sateen::viewer {

class Live;
class Playback;

inline constexpr int kUsualPort = 8642;

class Server {
 public:
  // Port 0 is any that is free. With none it takes the usual one, or else any. Throws if it cannot listen there.
  Server(const std::string& address, std::optional<int> port);
  Server(const Server&) = delete;
  Server& operator=(const Server&) = delete;
  ~Server();

  // One of these, once. What is shown must outlive `run`.
  void show(Playback& playback);
  void show(Live& live);

  [[nodiscard]] std::string url() const;
  // Answers requests until `should_stop`, which it asks several times a second.
  void run(const std::function<bool()>& should_stop);

 private:
  struct Impl;
  std::unique_ptr<Impl> impl_;
};

}  // namespace sateen::viewer
