#include <cstddef>
#include <functional>
#include <memory>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include "capture/sample_trace.hpp"
#include "capture/trace.hpp"
#include "capture/trace_format.hpp"
#include "support.hpp"
#include "support/error.hpp"

namespace clbench {
namespace {

TEST(Trace, EveryTruncationOfARecordIsAnInputError) {
  const std::string bytes = encode_record(make_sample_launch());
  EXPECT_EQ(encode_record(parse_traced_launch(bytes)), bytes);
  for (size_t size = 0; size < bytes.size(); ++size)
    EXPECT_THROW(std::ignore = parse_traced_launch(bytes.substr(0, size)), InputError) << size;
  EXPECT_THROW(std::ignore = parse_traced_launch(bytes + 'x'), InputError);
}

TEST(Trace, AnInconsistentLaunchNamesTheField) {
  const std::vector<std::pair<std::string, std::function<void(TracedLaunch&)>>> mutations{
      {"kernel name", [](TracedLaunch& launch) { launch.kernel_name = "../x"; }},
      {"program id", [](TracedLaunch& launch) { launch.program_id[0] = '/'; }},
      {"digest", [](TracedLaunch& launch) { launch.memories[0].input_digest = ".."; }},
      {"global size", [](TracedLaunch& launch) { launch.global = {0}; }},
      {"local size", [](TracedLaunch& launch) { launch.local = {1, 1}; }},
      {"image extent", [](TracedLaunch& launch) { launch.memories[0].image_extent = {5}; }},
      {"buffer index", [](TracedLaunch& launch) { launch.arguments[0].memory_index = 1; }},
      {"sub-buffer", [](TracedLaunch& launch) { launch.arguments[0].memory_offset = 1; }},
      {"launch record",
       [](TracedLaunch& launch) { launch.arguments.resize(max_record_list_size + 1); }}};
  for (const auto& [field_name, mutate] : mutations) {
    TracedLaunch launch = make_sample_launch();
    mutate(launch);
    EXPECT_THAT(capture_error_message([&] { return parse_traced_launch(encode_record(launch)); }),
                HasSubstr(field_name));
  }
}

TEST(Trace, AnIncludeMustLieInItsFile) {
  TracedProgram program = make_sample_program();
  program.units[0].files[0].includes[0].length = ~0ULL;
  EXPECT_THROW(std::ignore = parse_traced_program(encode_record(program)), InputError);
}

TEST(Trace, ADamagedLaunchBecomesANoteAndTheOthersStayInOrder) {
  const auto counters = std::make_unique<TraceCounters>();
  counters->kernels[7] = {.key = 1,
                          .launch_count = 3,
                          .unfinished_count = 1,
                          .omission_bits = get_omission_bit(Omission::byte_limit),
                          .name = {"scale"}};
  TestDirectory directory;
  directory.add_file(counters_file_name,
                     {reinterpret_cast<const char*>(counters.get()), sizeof(TraceCounters)});
  TracedLaunch launch = make_sample_launch();
  directory.add_file("launch-9", encode_record(launch));
  launch.global = {32};
  directory.add_file("launch-10", encode_record(launch));
  directory.add_file("launch-11", "damaged");

  const Trace trace = read_trace(directory.get_path());
  ASSERT_EQ(trace.launches.size(), 2);
  EXPECT_THAT(trace.launches[1].global, ElementsAre(32));
  EXPECT_THAT(trace.notes, ElementsAre(HasSubstr("invalid launch record")));
  EXPECT_THAT(trace.kernels.at(0).omissions,
              ElementsAre(HasSubstr("--max-bytes"), HasSubstr("ended before")));
}

}  // namespace
}  // namespace clbench
