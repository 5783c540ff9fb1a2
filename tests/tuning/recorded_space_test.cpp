#include <string>

#include "plan/case.hpp"
#include "support.hpp"
#include "support/text.hpp"
#include "tuning/recorded_space.hpp"
#include "tuning/search_strategy.hpp"

namespace clbench {
namespace {

TEST(RecordedSpace, HoldsOnlyTheRowsOfItsFile) {
  const RecordedSpace recorded = RecordedSpace::parse(
      "W,time_ms,\"mode\"\r\n16,2.5,\"a,\"\"b\"\r\n\r\n8,,c\r\n 16 ,0.5,c\r\n", "s.csv");
  EXPECT_EQ(recorded.get_size(), 3);
  EXPECT_EQ(recorded.find_optimum_ns(), 5e5);
  StringList descriptions;
  for (const auto& [configuration, time] :
       recorded.replay({.strategy = StrategyKind::exhaustive})) {
    descriptions.push_back(
        make_case_id(time ? format_time(*time) : "failed", recorded.get_params(configuration)));
  }
  EXPECT_THAT(descriptions,
              ElementsAre("failed/W=8/mode=c", "2.50 ms/W=16/mode=a,\"b", "500 µs/W=16/mode=c"));
}

TEST(RecordedSpace, AnErrorNamesItsLine) {
  const auto get_error = [](const std::string& text) {
    return capture_error_message([&] { static_cast<void>(RecordedSpace::parse(text, "s.csv")); });
  };
  for (const char* header : {"", "W,time\n1,1", "time_ms\n1", "W,W,time_ms\n1,1,1"})
    EXPECT_THAT(get_error(header), HasSubstr("s.csv:1: expected a header"));
  EXPECT_THAT(get_error("W,time_ms\n"), HasSubstr("there is no row"));
  EXPECT_THAT(get_error("W,time_ms\n1,1\n2"), HasSubstr("s.csv:3: the row has 1 column"));
  EXPECT_THAT(get_error("W,time_ms\n1,1\n\n1,2"), HasSubstr("s.csv:4: an earlier row"));
  EXPECT_THAT(get_error("W,time_ms\n\"1,1\n"), HasSubstr("s.csv:2: a quote is not closed"));
  for (const std::string time : {"0", "-1", "nan", "inf", "fast"})
    EXPECT_THAT(get_error("W,time_ms\n1," + time), HasSubstr("s.csv:2: time_ms is '" + time));
}

}  // namespace
}  // namespace clbench
