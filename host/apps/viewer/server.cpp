#include "host/apps/viewer/server.h"

#include <fmt/core.h>
#include <httplib.h>

#include <cerrno>
#include <future>
#include <mutex>

#include "host/apps/viewer/guard.h"
#include "host/apps/viewer/live.h"
#include "host/results/page/page.h"
#include "host/results/page/playback.h"
#include "sateen/error.h"

namespace sateen::viewer {
namespace {

constexpr const char* kPacketType = "application/octet-stream";
constexpr std::size_t kLongestRequest = 4096;  // bytes
constexpr const char* kLivePath = "/live";
constexpr int kBadRequest = 400;
constexpr int kForbidden = 403;
constexpr int kNotFound = 404;
constexpr int kTooLarge = 413;
constexpr int kServerError = 500;

void configure(httplib::Server& http) {
  // The library's default shares a port with any other server that asks for it.
  http.set_socket_options([](int socket) {
    const int yes = 1;
    setsockopt(socket, SOL_SOCKET, SO_REUSEADDR, &yes, sizeof yes);
  });
  http.set_tcp_nodelay(true);
  // On a connection that stayed open, the unread body of a malformed request could pass for a request of its own.
  http.set_keep_alive_max_count(1);
  http.set_keep_alive_timeout(1);
  http.set_payload_max_length(kLongestRequest);
  // The library reads a body of any length that comes in chunks, or is compressed. So only the live route takes one.
  http.set_pre_routing_handler([](const httplib::Request& request, httplib::Response& response) {
    const bool is_live = request.method == "POST" && request.path == kLivePath && !request.is_multipart_form_data();
    if (is_live || request.method == "GET" || request.method == "HEAD")
      return httplib::Server::HandlerResponse::Unhandled;
    response.status = kNotFound;
    return httplib::Server::HandlerResponse::Handled;
  });
  http.set_default_headers({{"Cache-Control", "no-store"},
                            {"X-Content-Type-Options", "nosniff"},
                            {"Content-Security-Policy", "frame-ancestors 'none'"},
                            {"Cross-Origin-Resource-Policy", "same-origin"}});
}

// -1 if it fails.
int bind_port(httplib::Server& http, const std::string& address, int port) {
  errno = 0;
  if (port == 0) return http.bind_to_any_port(address);
  return http.bind_to_port(address, port) ? port : -1;
}

[[noreturn]] void explain_bind_error(const std::string& address, int port, int cause) {
  if (cause == EADDRINUSE) {
    throw Error(fmt::format("port {} of {} is in use; choose another with --port, or 0 for any", port, address));
  }
  if (cause == EACCES) throw Error(fmt::format("port {} needs privileges; choose one above 1023 with --port", port));
  throw Error(fmt::format("--host {}: cannot listen there; give an address of this machine, or 0.0.0.0", address));
}

void refuse(httplib::Response& response, int status, const std::string& why) {
  response.status = status;
  response.set_content(why, "text/plain; charset=utf-8");
}

// Given this way, it is not compressed, which would take longer than sending it.
void send(httplib::Response& response, std::string bytes, const char* type) {
  const auto body = std::make_shared<const std::string>(std::move(bytes));
  response.set_content_provider(body->size(), type, [body](std::size_t from, std::size_t size, httplib::DataSink& to) {
    return from <= body->size() && size <= body->size() - from && to.write(body->data() + from, size);
  });
}

}  // namespace

struct Server::Impl {
  using Answer = std::function<std::string(const httplib::Request&)>;

  explicit Impl(const std::string& listened) : address(listened), guard(listened) {}

  // Answers are made one at a time, and sent side by side.
  httplib::Server::Handler guarded(Answer answer, const char* type = kPacketType) {
    return [this, type, answer = std::move(answer)](const httplib::Request& request, httplib::Response& response) {
      const std::optional<std::string> objection =
          guard.objection({request.get_header_value("Host"), request.get_header_value("Origin"),
                           request.path == "/" ? "" : request.get_header_value("Sec-Fetch-Site")});
      if (objection) {
        refuse(response, kForbidden, *objection);
        return;
      }
      try {
        const std::scoped_lock lock(turn);
        send(response, answer(request), type);
      } catch (const Error& error) {
        refuse(response, kBadRequest, error.what());
      } catch (const std::exception& error) {
        refuse(response, kServerError, error.what());
      }
    };
  }

  // `handler` sees the request with its body.
  void post(httplib::Server::Handler handler) {
    http.Post(kLivePath, [handler = std::move(handler)](const httplib::Request& head, httplib::Response& response,
                                                        const httplib::ContentReader& read) {
      httplib::Request request = head;
      const bool fits = read([&](const char* bytes, std::size_t count) {
        return request.body.append(bytes, count).size() <= kLongestRequest;
      });
      if (fits) {
        handler(request, response);
      } else {
        refuse(response, kTooLarge, fmt::format("a request must be whole, and at most {} bytes long", kLongestRequest));
      }
    });
  }

  std::string address;
  int port = 0;
  Guard guard;
  std::mutex turn;
  httplib::Server http;
};

Server::Server(const std::string& address, std::optional<int> port) : impl_(std::make_unique<Impl>(address)) {
  if (address.empty()) explain_bind_error(address, 0, 0);
  configure(impl_->http);
  impl_->port = bind_port(impl_->http, address, port.value_or(kUsualPort));
  if (impl_->port < 0 && !port) impl_->port = bind_port(impl_->http, address, 0);
  if (impl_->port < 0) explain_bind_error(address, port.value_or(0), errno);
  impl_->http.Get("/", impl_->guarded([](const auto&) { return served_page(); }, "text/html; charset=utf-8"));
}

Server::~Server() = default;

void Server::show(Playback& playback) {
  impl_->http.Get("/mesh", impl_->guarded([&playback](const auto&) { return playback.mesh(); }));
  impl_->post([](const httplib::Request&, httplib::Response& response) { response.status = kNotFound; });
  impl_->http.Get(R"(/frame/(\d{1,9}))", impl_->guarded([&playback](const httplib::Request& request) {
    return playback.frame(std::stoi(request.matches[1]), request.has_param("crossings"), request.has_param("fit"));
  }));
}

void Server::show(Live& live) {
  impl_->http.Get("/mesh", impl_->guarded([&live](const auto&) { return live.mesh(); }));
  impl_->post(
      impl_->guarded([&live](const httplib::Request& request) { return live.answer(parse_request(request.body)); }));
}

std::string Server::url() const {
  const std::string& address = impl_->address;
  if (address == "0.0.0.0" || address == "::") return fmt::format("http://localhost:{}/", impl_->port);
  const bool has_colons = address.find(':') != std::string::npos;
  return fmt::format("http://{}:{}/", has_colons ? "[" + address + "]" : address, impl_->port);
}

void Server::run(const std::function<bool()>& should_stop) {
  std::future<bool> listening = std::async(std::launch::async, [this] { return impl_->http.listen_after_bind(); });
  bool stopped = false;
  while (listening.wait_for(std::chrono::milliseconds(100)) != std::future_status::ready) {
    if (stopped || !should_stop() || !impl_->http.is_running()) continue;
    impl_->http.stop();
    stopped = true;
  }
  if (!stopped) throw Error(fmt::format("{} no longer accepts connections; start the viewer again", url()));
}

}  // namespace sateen::viewer
