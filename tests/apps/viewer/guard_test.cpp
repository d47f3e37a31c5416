#include "host/apps/viewer/guard.h"

#include <gtest/gtest.h>

namespace sateen::viewer {
namespace {

bool admits(const std::string& address, const std::string& host, const std::string& origin = "") {
  return !Guard(address).objection({host, origin, ""});
}

TEST(Guard, OnLoopbackAdmitsOnlyLoopbackHosts) {
  for (const char* host : {"localhost", "LocalHost:80", "127.0.0.1:8642", "[::1]:8642"}) {
    EXPECT_TRUE(admits("127.0.0.1", host)) << host;
  }
  for (const char* host : {"", "[", "192.0.2.7:8642", "127.0.0.1.example", "localhost.example"}) {
    EXPECT_FALSE(admits("127.0.0.1", host)) << host;
  }
}

TEST(Guard, OnANetworkAdmitsNumbersAndItsOwnNameButNoOtherSite) {
  EXPECT_TRUE(admits("0.0.0.0", "192.0.2.7:8642", "http://192.0.2.7:8642"));
  EXPECT_TRUE(admits("::", "[2001:db8::7]:8642"));
  EXPECT_TRUE(admits("Studio.example", "studio.example:8642"));
  EXPECT_FALSE(admits("0.0.0.0", "other.example:8642", "http://other.example:8642"));
  EXPECT_FALSE(admits("0.0.0.0", "192.0.2.7:8642", "http://192.0.2.8:8642"));
}

}  // namespace
}  // namespace sateen::viewer
