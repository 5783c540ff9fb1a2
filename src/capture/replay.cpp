#include "capture/replay.hpp"

#include <algorithm>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <variant>

#include <fmt/core.h>

#include "capture/benchmark_builder.hpp"
#include "data/number.hpp"
#include "data/type.hpp"
#include "plan/status.hpp"
#include "suite/spec.hpp"
#include "support/text.hpp"

namespace clbench {
namespace {

constexpr int hashed_replay_count = 8;
constexpr double varying_output_tolerance = 1e-3;

BufferSpec& get_buffer_spec(KernelBenchmarkSpec& spec, const std::string& name) {
  return std::ranges::find(spec.buffers, name, &NamedSpec<BufferSpec>::name)->spec;
}

class Replayer {
 public:
  Replayer(CapturedBenchmark& benchmark, const ReplayFunction& replay)
      : benchmark_(benchmark), replay_(replay) {}

  ReplayResult run() {
    result_ = replay_(benchmark_.spec, ReplayMode::verify);
    if (result_.status == Status::unchecked) {
      for (const std::string& name : benchmark_.unchanged_writable_buffers) try_without_init(name);
      if (result_.status == Status::unchecked)
        result_.message = "the launch changed no buffer; at most 16 launches of a shape are tried";
    }
    // A replay stops at its first failure, so a later one can name further buffers.
    for (std::set<std::string> examined_names; result_.status == Status::wrong;) {
      const auto name =
          std::ranges::find_if(result_.mismatched_buffers, [&](const std::string& candidate) {
            return find_named_spec(benchmark_.spec.buffers, candidate) &&
                   !examined_names.contains(candidate);
          });
      if (name == result_.mismatched_buffers.end()) break;
      adapt_check(*examined_names.insert(*name).first);
      if (result_.status == Status::unchecked) result_.message = "its outputs vary between replays";
    }
    return result_;
  }

 private:
  // Keeps `buffer` as the spec of the buffer `name` if that buffer then passes its check.
  bool try_buffer_spec(const std::string& name, BufferSpec buffer, const std::string& note) {
    KernelBenchmarkSpec spec = benchmark_.spec;
    get_buffer_spec(spec, name) = std::move(buffer);
    ReplayResult result = replay_(spec, ReplayMode::verify);
    const bool has_other_mismatch =
        result.status == Status::wrong && result_.status == Status::wrong &&
        !result.mismatched_buffers.empty() && !result.mismatched_buffers.contains(name);
    if (result.status != Status::passed && !has_other_mismatch) return false;
    benchmark_.spec = std::move(spec);
    benchmark_.notes.push_back(note);
    result_ = std::move(result);
    return true;
  }

  void try_without_init(const std::string& name) {
    BufferSpec buffer = get_buffer_spec(benchmark_.spec, name);
    buffer.expect = convert_values<ExpectSpec>(*buffer.init);
    buffer.init.reset();
    buffer.access.reset();
    try_buffer_spec(
        name, std::move(buffer),
        fmt::format(R"('{}' held its expected values before the launch, so it has no "init".)",
                    name));
  }

  bool has_varying_output(const std::string& name) {
    KernelBenchmarkSpec spec = benchmark_.spec;
    for (NamedSpec<BufferSpec>& buffer : spec.buffers) {
      buffer.spec.expect.reset();
      buffer.spec.tolerance.reset();
    }
    std::set<std::string> hashes;
    for (int count = 0; count < hashed_replay_count && hashes.size() < 2; ++count) {
      const ReplayResult result = replay_(spec, ReplayMode::hash_outputs);
      if (!result.output_hashes.contains(name)) return false;
      hashes.insert(result.output_hashes.at(name));
    }
    // An output that varies rarely has already shown a second outcome if it now passes.
    return hashes.size() > 1 || passes_once(name);
  }

  bool passes_once(const std::string& name) {
    const ReplayResult result = replay_(benchmark_.spec, ReplayMode::hash_outputs);
    return has_run(result.status) ||
           (!result.mismatched_buffers.empty() && !result.mismatched_buffers.contains(name));
  }

  bool try_any_order(const std::string& name, BufferSpec buffer) {
    if (!buffer.expect) return false;
    if (const auto* list = std::get_if<ScalarListSpec>(&*buffer.expect)) {
      buffer.expect = AnyOrderSpec{*list};
    } else if (const auto* file = std::get_if<DataFileSpec>(&*buffer.expect)) {
      buffer.expect = AnyOrderSpec{*file};
    } else {
      return false;
    }
    return try_buffer_spec(
        name, std::move(buffer),
        fmt::format("The order of the values of '{}' varies between runs, so any order passes.",
                    name));
  }

  bool try_tolerance(const std::string& name, BufferSpec buffer) {
    if (!is_floating(Type::parse(buffer.type.text).scalar)) return false;
    buffer.tolerance =
        ToleranceSpec{.rel = ValueSpec{Number::from_real(varying_output_tolerance, true)}};
    return try_buffer_spec(
        name, std::move(buffer),
        fmt::format("The values of '{}' vary between replays, so its relative tolerance is {}.",
                    name, varying_output_tolerance));
  }

  void adapt_check(const std::string& name) {
    const BufferSpec buffer = get_buffer_spec(benchmark_.spec, name);
    if (try_any_order(name, buffer)) return;
    if (!has_varying_output(name)) {
      benchmark_.notes.push_back(
          fmt::format("'{}' is the same in every replay, but not what the application got. The "
                      "kernel may depend "
                      "on state that was not captured, such as program-scope variables, "
                      "uninitialized memory, or commands that ran at the same time.",
                      name));
      return;
    }
    if (try_tolerance(name, buffer)) return;
    BufferSpec& varying_buffer = get_buffer_spec(benchmark_.spec, name);
    varying_buffer.expect.reset();
    varying_buffer.is_scratch = true;
    benchmark_.notes.push_back(fmt::format(
        R"(The values of '{}' vary between replays, so it is "scratch" and not checked. The cause may )"
        "be the order of atomic operations, a data race or uninitialized memory.",
        name));
    result_ = replay_(benchmark_.spec, ReplayMode::verify);
  }

  CapturedBenchmark& benchmark_;
  const ReplayFunction& replay_;
  ReplayResult result_;
};

}  // namespace

ReplayResult replay_benchmark(CapturedBenchmark& benchmark, const ReplayFunction& replay) {
  return Replayer(benchmark, replay).run();
}

}  // namespace clbench
