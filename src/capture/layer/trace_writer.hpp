// Writes the trace, and enforces its limits across all processes of the application.
#pragma once

#include <atomic>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "capture/trace_format.hpp"

namespace clbench {

[[nodiscard]] uint64_t hash_bytes(std::string_view bytes, uint64_t seed = 0);
// A 128-bit hash as hexadecimal text.
[[nodiscard]] std::string digest_bytes(std::string_view bytes);

// Returns the previous value of `counter`. A negative `amount` subtracts.
inline uint64_t add_to_counter(uint64_t& counter, int64_t amount = 1) {
  return std::atomic_ref(counter).fetch_add(uint64_t(amount), std::memory_order_relaxed);
}

inline void record_omission(KernelCounters& kernel, Omission omission) {
  std::atomic_ref(kernel.omission_bits).fetch_or(get_omission_bit(omission));
}

// The permission to record one launch.
struct CaseReservation {
  KernelCounters* kernel = nullptr;
  bool is_first_case = false;  // of `kernel`
};

// Thread-safe.
class TraceWriter {
 public:
  // Returns nothing if the environment names no open trace.
  static std::optional<TraceWriter> open_trace();

  [[nodiscard]] TraceCounters& get_counters() const { return *counters_; }
  // Returns null if the table is full.
  [[nodiscard]] KernelCounters* add_kernel(const std::string& name,
                                           const std::string& program_id) const;
  // Returns false if `shape_key` was added before. Once the set is full, it can also return true
  // for a repeated key.
  [[nodiscard]] bool add_shape(uint64_t shape_key) const;

  // Each of these records the omission if it fails.
  [[nodiscard]] std::optional<CaseReservation> reserve_case(KernelCounters& kernel) const;
  // `contents` are those of the launch's memory objects, by digest.
  [[nodiscard]] bool write_case(const CaseReservation& reservation, const TracedLaunch& launch,
                                const std::string& program_record,
                                const std::map<std::string, std::string_view>& contents) const;

  // Ends a reservation. One that was not written is available again.
  void end_case(const CaseReservation& reservation, bool is_written) const;

  void write_binary_source(std::string_view binary, const std::string& program_record) const;
  [[nodiscard]] std::optional<std::string> find_binary_source(std::string_view binary) const;

 private:
  TraceWriter(std::string directory, TraceCounters* counters)
      : directory_(std::move(directory)), counters_(counters) {}

  [[nodiscard]] bool has_file(const std::string& name) const;
  // Writes `bytes` at `offset` of a new file. An existing file has the same contents, and stays.
  bool write_file(const std::string& name, std::string_view bytes, uint64_t offset = 0) const;
  [[nodiscard]] uint64_t& get_case_counter(const CaseReservation& reservation) const;

  std::string directory_;  // ends with '/'
  TraceCounters* counters_;
};

}  // namespace clbench
