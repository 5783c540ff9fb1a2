#include "data/unordered_matching.hpp"

#include <algorithm>
#include <array>
#include <atomic>
#include <bit>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <numeric>
#include <ranges>
#include <span>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include <fmt/core.h>

#include "data/array.hpp"
#include "data/type.hpp"
#include "support/parallel.hpp"

namespace clbench {
namespace {

constexpr size_t unpaired = SIZE_MAX;

// Returns keys in the order of the values. Both zeros have one key, and every NaN has the largest.
std::vector<uint64_t> make_sort_keys(const Array& values, size_t scalar_count) {
  constexpr uint64_t sign_bit = uint64_t{1} << 63U;
  std::vector<uint64_t> keys(scalar_count);
  visit_scalar_type(values.scalar(), [&]<class T>(T) {
    std::ranges::transform(
        values.as<T>().first(scalar_count), keys.begin(), [](T value) -> uint64_t {
          if constexpr (is_real<T>) {
            const auto bits = std::bit_cast<uint64_t>(double(value) + 0.0);
            if (std::isnan(double(value))) return UINT64_MAX;
            return (bits & sign_bit) != 0 ? ~bits : bits | sign_bit;
          } else {
            return std::is_signed_v<T> ? uint64_t(int64_t{0} + value) ^ sign_bit : uint64_t(value);
          }
        });
  });
  return keys;
}

// Returns the component with the most distinct values in a sample, which has the fewest candidates.
size_t select_leading_component(std::span<const uint64_t> keys, size_t width) {
  constexpr size_t sample_size = 4096;
  const size_t element_count = keys.size() / width;
  std::vector<size_t> distinct_counts;
  for (size_t component = 0; component < width; ++component) {
    std::vector<uint64_t> sample;
    for (size_t element = 0; element < element_count; element += element_count / sample_size | 1U)
      sample.push_back(keys[element * width + component]);
    std::ranges::sort(sample);
    distinct_counts.push_back(sample.size() - std::ranges::unique(sample).size());
  }
  return std::ranges::max_element(distinct_counts) - distinct_counts.begin();
}

struct SortedElement {
  uint64_t key;  // of the leading component
  size_t index;
};

std::vector<SortedElement> sort_elements(std::span<const uint64_t> keys, size_t width,
                                         size_t leading_component) {
  std::vector<SortedElement> elements(keys.size() / width);
  for (size_t index = 0; index < elements.size(); ++index)
    elements[index] = {keys[index * width + leading_component], index};
  std::ranges::sort(elements, [&](SortedElement a, SortedElement b) {
    if (a.key != b.key || width == 1) return a.key < b.key;
    return std::ranges::lexicographical_compare(keys.subspan(a.index * width, width),
                                                keys.subspan(b.index * width, width));
  });
  return elements;
}

// The integers below a size, of which some have been removed.
class RankSet {
 public:
  explicit RankSet(size_t size) : next_(size + 1) { std::ranges::iota(next_, 0); }

  void remove(size_t rank) { next_[rank] = rank + 1; }
  // Only valid if every removed rank is restored before the next call of find_next().
  void restore(size_t rank) { next_[rank] = rank; }
  // Returns the first member at or after `rank`, or else the size.
  size_t find_next(size_t rank) {
    while (next_[rank] != rank) rank = next_[rank] = next_[next_[rank]];
    return rank;
  }

 private:
  std::vector<size_t> next_;
};

// A bipartite matching. A rank is an index in the sorted elements of either side.
class ElementPairing {
 public:
  ElementPairing(const Array& actual, const Array& expected, size_t width,
                 const ScalarMatcher& matches, const ScalarMatcher& is_near)
      : width_(width), count_(expected.size() / width), matches_(matches), is_near_(is_near) {
    const std::vector<uint64_t> expected_keys = make_sort_keys(expected, expected.size());
    leading_component_ = select_leading_component(expected_keys, width);
    expected_ = sort_elements(expected_keys, width, leading_component_);
    actual_ = sort_elements(make_sort_keys(actual, expected.size()), width, leading_component_);
  }

  std::vector<size_t> compute() {
    actual_ranks_.resize(count_);
    std::ranges::iota(actual_ranks_, size_t{0});
    if (!std::ranges::all_of(actual_ranks_, [&](size_t rank) { return is_match(rank, rank); }))
      search_pairs();
    std::vector<size_t> actual_indexes(count_);
    for (size_t rank = 0; rank < count_; ++rank)
      actual_indexes[expected_[rank].index] = actual_[actual_ranks_[rank]].index;
    return actual_indexes;
  }

 private:
  // The actual ranks whose leading component is near that of one expected element.
  struct Window {
    size_t begin;
    size_t end;
  };

  [[nodiscard]] bool is_match(size_t actual_rank, size_t expected_rank) const {
    return std::ranges::all_of(std::views::iota(size_t{0}, width_), [&](size_t component) {
      return matches_(actual_[actual_rank].index * width_ + component,
                      expected_[expected_rank].index * width_ + component);
    });
  }

  // Returns the number of leading ranks below `size` that satisfy `condition`, in a time that is
  // logarithmic in that number.
  template <class Condition>
  static size_t count_leading(size_t size, Condition condition) {
    size_t limit = 1;
    while (limit <= size && condition(limit - 1)) limit *= 2;
    const auto ranks = std::views::iota(limit / 2, std::min(limit - 1, size));
    return limit / 2 + size_t(std::ranges::partition_point(ranks, condition) - ranks.begin());
  }

  void find_windows() {
    windows_.resize(count_);
    parallel_for_each(count_, [&](size_t rank) {
      const auto is_near = [&](size_t actual_rank) {
        return is_near_(actual_[actual_rank].index * width_ + leading_component_,
                        expected_[rank].index * width_ + leading_component_);
      };
      const auto center =
          size_t(std::ranges::lower_bound(actual_, expected_[rank].key, {}, &SortedElement::key) -
                 actual_.begin());
      windows_[rank] = {
          center - count_leading(center, [&](size_t step) { return is_near(center - 1 - step); }),
          center +
              count_leading(count_ - center, [&](size_t step) { return is_near(center + step); })};
    });
  }

  void search_pairs() {
    find_windows();
    // Taking the windows by their ends gives the largest matching if `width_` is 1.
    std::vector<size_t> order = std::exchange(actual_ranks_, std::vector(count_, unpaired));
    std::ranges::stable_sort(order, {}, [&](size_t rank) { return windows_[rank].end; });
    expected_ranks_.assign(count_, unpaired);
    RankSet free_ranks(count_);
    for (const size_t rank : order) {
      size_t candidate = free_ranks.find_next(windows_[rank].begin);
      while (candidate < windows_[rank].end && !is_match(candidate, rank))
        candidate = free_ranks.find_next(candidate + 1);
      if (candidate >= windows_[rank].end) continue;
      set_pair(candidate, rank);
      free_ranks.remove(candidate);
    }
    // One element without an augmenting path proves that there is no complete matching.
    RankSet unvisited(count_);
    for (const size_t rank : order) {
      if (actual_ranks_[rank] == unpaired && !augment_from(rank, unvisited)) break;
    }
    size_t leftover = 0;
    for (size_t rank = 0; rank < count_; ++rank) {
      if (actual_ranks_[rank] != unpaired) continue;
      while (expected_ranks_[leftover] != unpaired) ++leftover;
      set_pair(leftover, rank);
    }
  }

  // A breadth-first search for pairs that can be exchanged so that `start` gets a partner.
  bool augment_from(size_t start, RankSet& unvisited) {
    struct Visit {
      size_t actual_rank;
      size_t expected_rank;  // the partner of `actual_rank`
      size_t parent;         // the index of the visit that reached `actual_rank`
    };
    std::vector<Visit> visits{{unpaired, start, 0}};
    for (size_t current = 0; current < visits.size(); ++current) {
      const size_t rank = visits[current].expected_rank;
      for (size_t candidate = unvisited.find_next(windows_[rank].begin);
           candidate < windows_[rank].end; candidate = unvisited.find_next(candidate + 1)) {
        if (!is_match(candidate, rank)) continue;
        unvisited.remove(candidate);
        visits.push_back({candidate, expected_ranks_[candidate], current});
        if (expected_ranks_[candidate] != unpaired) continue;
        for (size_t visit = visits.size() - 1; visit != 0; visit = visits[visit].parent)
          set_pair(visits[visit].actual_rank, visits[visits[visit].parent].expected_rank);
        for (const Visit& visit : visits | std::views::drop(1))
          unvisited.restore(visit.actual_rank);
        return true;
      }
    }
    return false;
  }

  void set_pair(size_t actual_rank, size_t expected_rank) {
    actual_ranks_[expected_rank] = actual_rank;
    expected_ranks_[actual_rank] = expected_rank;
  }

  size_t width_;
  size_t count_;
  const ScalarMatcher& matches_;
  const ScalarMatcher& is_near_;
  size_t leading_component_ = 0;
  std::vector<SortedElement> actual_;
  std::vector<SortedElement> expected_;
  std::vector<Window> windows_;         // by expected rank
  std::vector<size_t> actual_ranks_;    // by expected rank
  std::vector<size_t> expected_ranks_;  // by actual rank
};

}  // namespace

std::vector<size_t> pair_elements(const Array& actual, const Array& expected, size_t width,
                                  const ScalarMatcher& matches, const ScalarMatcher& is_near) {
  return ElementPairing(actual, expected, width, matches, is_near).compute();
}

std::string compute_multiset_hash(const Array& values, size_t scalar_count, size_t width) {
  const auto mix_bits = [](uint64_t bits) {  // SplitMix64
    bits += 0x9E3779B97F4A7C15;
    bits = (bits ^ bits >> 30U) * 0xBF58476D1CE4E5B9;
    bits = (bits ^ bits >> 27U) * 0x94D049BB133111EB;
    return bits ^ bits >> 31U;
  };
  std::array<std::atomic<uint64_t>, 2> totals{};
  visit_scalar_type(values.scalar(), [&]<class T>(T) {
    parallel_for(scalar_count / width, [&](size_t begin, size_t end) {
      std::array<uint64_t, 2> sums{};
      for (size_t element = begin; element < end; ++element) {
        uint64_t hash = 0;
        for (size_t index = element * width; index < (element + 1) * width; ++index) {
          uint64_t bits = 0;
          std::memcpy(&bits, values.data() + index * sizeof(T), std::min(sizeof(T), sizeof bits));
          hash = mix_bits(hash ^ bits);
        }
        sums[0] += hash;
        sums[1] += mix_bits(hash);
      }
      totals[0] += sums[0];
      totals[1] += sums[1];
    });
  });
  return fmt::format("{:016x}{:016x}", totals[0].load(), totals[1].load());
}

}  // namespace clbench
