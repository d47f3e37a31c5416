#pragma once

#include <algorithm>
#include <memory>
#include <mutex>

#include "host/engine/transfer.h"

namespace sateen {

// Memory on a device that may outlive an engine, and that any thread may read or free.
class Vault : public std::enable_shared_from_this<Vault> {
 public:
  // The executor, for as long as no other thread has it.
  class Access {
   public:
    explicit Access(Vault& vault) : lock_(vault.mutex_), executor_(vault.executor_.get()) {}
    Executor* operator->() const { return executor_; }
    Executor& operator*() const { return *executor_; }

   private:
    std::scoped_lock<std::recursive_mutex> lock_;
    Executor* executor_;
  };

  explicit Vault(std::unique_ptr<Executor> executor) : executor_(std::move(executor)) {}

  [[nodiscard]] Access open() { return Access(*this); }
  [[nodiscard]] bool shares_device_with(const Vault& other) const {
    return this == &other || executor_->description() == other.executor_->description();
  }

  // It is zero for other executors only once this one has finished.
  template <class T>
  std::shared_ptr<T> make(std::size_t count) {
    return {static_cast<T*>(open()->allocate(std::max<std::size_t>(count, 1) * sizeof(T))),
            [self = shared_from_this()](T* memory) {
              const Access access = self->open();
              Release{&*access}(memory);
            }};
  }

 private:
  std::unique_ptr<Executor> executor_;
  std::recursive_mutex mutex_;
};

}  // namespace sateen
