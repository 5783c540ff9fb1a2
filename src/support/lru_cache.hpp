// Values by key, ordered from the most to the least recently used.
#pragma once

#include <algorithm>
#include <list>
#include <string>
#include <utility>

namespace clbench {

// Lookup is linear: the caches hold tens of large objects.
template <class Value>
class LruCache {
 public:
  // Returns the value of `key`, and calls `create()` for it if there is none. `create` may use the
  // cache.
  template <class Create>
  const Value& get_or_create(const std::string& key, Create create) {
    const auto found = std::ranges::find(entries_, key, &Entry::first);
    if (found == entries_.end()) {
      Value value = create();
      entries_.emplace_front(key, std::move(value));
    } else {
      entries_.splice(entries_.begin(), entries_, found);
    }
    return entries_.front().second;
  }

  // Returns null if there is no value for `key`. It does not count as a use.
  [[nodiscard]] const Value* find(const std::string& key) const {
    const auto found = std::ranges::find(entries_, key, &Entry::first);
    return found == entries_.end() ? nullptr : &found->second;
  }

  // Calls `should_evict(key, value)` once for each entry, the most recently used first.
  template <class Predicate>
  void evict_if(Predicate should_evict) {
    entries_.remove_if([&](const Entry& entry) { return should_evict(entry.first, entry.second); });
  }

 private:
  using Entry = std::pair<std::string, Value>;
  std::list<Entry> entries_;
};

}  // namespace clbench
