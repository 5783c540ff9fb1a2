#pragma once

#include <mutex>
#include <optional>
#include <unordered_map>
#include <utility>

namespace clbench {

// A thread-safe map from OpenCL handles to the layer's state. Drivers reuse the addresses of
// released objects, so each function that creates an object replaces its entry. No driver call is
// made under the lock, because a driver's callback can call the layer.
template <class Value>
class HandleMap {
 public:
  void set(const void* handle, Value value) {
    const std::scoped_lock lock(mutex_);
    std::swap(values_[handle], value);
  }

  [[nodiscard]] std::optional<Value> find(const void* handle) const {
    const std::scoped_lock lock(mutex_);
    const auto found = values_.find(handle);
    return found == values_.end() ? std::nullopt : std::optional(found->second);
  }

  // Returns whether `handle` had an entry.
  bool erase(const void* handle) {
    const std::scoped_lock lock(mutex_);
    return values_.erase(handle) > 0;
  }

  [[nodiscard]] bool is_empty() const {
    const std::scoped_lock lock(mutex_);
    return values_.empty();
  }

 private:
  mutable std::mutex mutex_;
  std::unordered_map<const void*, Value> values_;
};

}  // namespace clbench
