#include "capture/layer/trace_writer.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/types.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cerrno>
#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <map>
#include <optional>
#include <string>
#include <string_view>

#define XXH_INLINE_ALL
#include <xxhash.h>

#include "capture/trace_format.hpp"
#include "capture/unit_scanner.hpp"

namespace clbench {
namespace {

constexpr size_t max_probe_count = 32;

enum class Insertion : uint8_t { inserted, present, occupied };

Insertion insert_key(uint64_t& entry, uint64_t key) {
  uint64_t current = std::atomic_ref(entry).load(std::memory_order_relaxed);
  if (current == 0 && std::atomic_ref(entry).compare_exchange_strong(current, key))
    return Insertion::inserted;
  return current == key ? Insertion::present : Insertion::occupied;
}

}  // namespace

uint64_t hash_bytes(std::string_view bytes, uint64_t seed) {
  return std::max<uint64_t>(XXH3_64bits_withSeed(bytes.data(), bytes.size(), seed), 1);
}

std::string digest_bytes(std::string_view bytes) {
  const XXH128_hash_t hash = XXH3_128bits(bytes.data(), bytes.size());
  std::array<char, 33> text{};
  std::snprintf(text.data(), text.size(), "%016llx%016llx",
                static_cast<unsigned long long>(hash.high64),
                static_cast<unsigned long long>(hash.low64));
  return text.data();
}

std::optional<TraceWriter> TraceWriter::open_trace() {
  const char* variable = std::getenv(trace_directory_variable);
  if (!variable) return std::nullopt;
  const std::string directory = std::string(variable) + '/';
  const int fd = open((directory + counters_file_name).c_str(), O_RDWR | O_CLOEXEC);
  if (fd < 0) return std::nullopt;
  void* mapping =
      lseek(fd, 0, SEEK_END) == sizeof(TraceCounters)
          ? mmap(nullptr, sizeof(TraceCounters), PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0)
          : MAP_FAILED;
  close(fd);
  if (mapping == MAP_FAILED) return std::nullopt;
  return TraceWriter(directory, static_cast<TraceCounters*>(mapping));
}

KernelCounters* TraceWriter::add_kernel(const std::string& name,
                                        const std::string& program_id) const {
  const uint64_t key = hash_bytes(name, hash_bytes(program_id));
  auto& kernels = counters_->kernels;
  for (size_t probe = 0; probe < kernels.size(); ++probe) {
    KernelCounters& kernel = kernels[(key + probe) % kernels.size()];
    const Insertion insertion = insert_key(kernel.key, key);
    if (insertion == Insertion::inserted) name.copy(kernel.name.data(), kernel.name.size());
    if (insertion != Insertion::occupied) return &kernel;
  }
  return nullptr;
}

bool TraceWriter::add_shape(uint64_t shape_key) const {
  auto& keys = counters_->shape_keys;
  for (size_t probe = 0; probe < max_probe_count; ++probe) {
    const Insertion insertion = insert_key(keys[(shape_key + probe) % keys.size()], shape_key);
    if (insertion != Insertion::occupied) return insertion == Insertion::inserted;
  }
  return true;
}

// First and further cases have a limit each, so that no kernel is lost to the many launch shapes of
// an earlier one. clbench applies the limit to their sum.
uint64_t& TraceWriter::get_case_counter(const CaseReservation& reservation) const {
  return reservation.is_first_case ? counters_->first_case_count : counters_->further_case_count;
}

std::optional<CaseReservation> TraceWriter::reserve_case(KernelCounters& kernel) const {
  if (std::atomic_ref(counters_->is_closed).load() != 0) return std::nullopt;
  const CaseReservation reservation{&kernel, add_to_counter(kernel.case_count) == 0};
  add_to_counter(kernel.unfinished_count);
  if (add_to_counter(get_case_counter(reservation)) < counters_->max_case_count) return reservation;
  end_case(reservation, false);
  record_omission(kernel, Omission::case_limit);
  return std::nullopt;
}

void TraceWriter::end_case(const CaseReservation& reservation, bool is_written) const {
  add_to_counter(reservation.kernel->unfinished_count, -1);
  if (is_written) return;
  add_to_counter(reservation.kernel->case_count, -1);
  add_to_counter(get_case_counter(reservation), -1);
}

bool TraceWriter::write_case(const CaseReservation& reservation, const TracedLaunch& launch,
                             const std::string& program_record,
                             const std::map<std::string, std::string_view>& contents) const {
  std::map<std::string, std::string_view> new_files;
  uint64_t byte_count = 0;
  for (const auto& [digest, bytes] : contents) {
    if (has_file("data-" + digest)) continue;
    new_files["data-" + digest] = bytes;
    byte_count += data_header_size + bytes.size();
  }
  // Half of the bytes are kept for kernels that have no case yet.
  const uint64_t limit = counters_->max_byte_count / (reservation.is_first_case ? 1 : 2);
  if (add_to_counter(counters_->byte_count, int64_t(byte_count)) + byte_count > limit &&
      byte_count > 0) {
    add_to_counter(counters_->byte_count, -int64_t(byte_count));
    record_omission(*reservation.kernel, Omission::byte_limit);
    return false;
  }
  const bool is_written =
      write_file("program-" + launch.program_id, program_record) &&
      std::ranges::all_of(new_files,
                          [&](const auto& file) {
                            return write_file(file.first, file.second, data_header_size);
                          }) &&
      write_file("launch-" + std::to_string(add_to_counter(counters_->next_file_index)),
                 encode_record(launch));
  if (!is_written) record_omission(*reservation.kernel, Omission::write_error);
  return is_written;
}

void TraceWriter::write_binary_source(std::string_view binary,
                                      const std::string& program_record) const {
  write_file("binary-" + digest_bytes(binary), program_record);
}

std::optional<std::string> TraceWriter::find_binary_source(std::string_view binary) const {
  return read_regular_file(directory_ + "binary-" + digest_bytes(binary), max_record_bytes);
}

bool TraceWriter::has_file(const std::string& name) const {
  return access((directory_ + name).c_str(), F_OK) == 0;
}

bool TraceWriter::write_file(const std::string& name, std::string_view bytes,
                             uint64_t offset) const {
  if (has_file(name)) return true;
  // A write beyond RLIMIT_FSIZE would kill the application with SIGXFSZ.
  rlimit file_size_limit{};
  if (getrlimit(RLIMIT_FSIZE, &file_size_limit) == 0 &&
      offset + bytes.size() > file_size_limit.rlim_cur)
    return false;
  const std::string temporary_path =
      directory_ + "temporary-" + std::to_string(add_to_counter(counters_->next_file_index));
  const int fd = open(temporary_path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
  if (fd < 0) return false;
  while (!bytes.empty()) {
    const ssize_t count = pwrite(fd, bytes.data(), bytes.size(), off_t(offset));
    if (count < 0 && errno == EINTR) continue;
    if (count <= 0) break;
    bytes.remove_prefix(count);
    offset += count;
  }
  if (close(fd) == 0 && bytes.empty() &&
      std::rename(temporary_path.c_str(), (directory_ + name).c_str()) == 0)
    return true;
  unlink(temporary_path.c_str());
  return false;
}

}  // namespace clbench
