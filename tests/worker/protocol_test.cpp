#include <random>
#include <variant>
#include <vector>

#include "data/number.hpp"
#include "plan/case.hpp"
#include "plan/device_info.hpp"
#include "plan/image_format.hpp"
#include "plan/outcome.hpp"
#include "plan/settings.hpp"
#include "plan/signature.hpp"
#include "plan/status.hpp"
#include "results/interleaved.hpp"
#include "results/result_fixtures.hpp"
#include "runner/case_runner.hpp"
#include "support/stopwatch.hpp"
#include "worker/protocol.hpp"

namespace clbench {
namespace {

TEST(Protocol, ACaseSurvivesTheRoundTrip) {
  const Case sent{1,
                  2,
                  "name\xFF",
                  "id",
                  {{"n", Number::from_real(10, true)}, {"text", "10"}},
                  {.cache = CacheMode::hot, .timeout = Seconds(2.5)},
                  {"n"},
                  false,
                  true};
  const Case received =
      std::get<RunCaseRequest>(deserialize_request(serialize_request(RunCaseRequest{3, sent})))
          .benchmark_case;
  EXPECT_EQ(received.name, sent.name);
  EXPECT_EQ(format_value(received.params.at("n")), "10.0");
  EXPECT_TRUE(std::holds_alternative<std::string>(received.params.at("text")));
  EXPECT_EQ(received.settings, sent.settings);
  EXPECT_EQ(received.overridden_parameters, sent.overridden_parameters);
  EXPECT_FALSE(received.saves_outputs);
  EXPECT_TRUE(received.is_stored);
}

std::vector<WorkerResponse> make_responses() {
  return {CaseFailure{Status::wrong, "message", true, false, "log", {{"y"}}},
          DeviceEnumeration{{{.name = "device"}}, {"problem"}},
          SuitesLoaded(),
          BuildResponse{{"log", 1, {{"kernel", {{"x", KernelParameter::Kind::global}}}}},
                        std::string("\0\xFF", 2)},
          CaseReport{make_result("a"), true},
          InterleavedResult{{make_result("a")}, {Agreement::Kind::different_work, "sizes"}},
          RunFinished(),
          std::vector{SupportedImageFormat{ImageType::image3d, ChannelOrder::bgra}}};
}

TEST(Protocol, EveryResponseSurvivesTheRoundTrip) {
  ASSERT_EQ(make_responses().size(), std::variant_size_v<WorkerResponse>);
  for (const WorkerResponse& response : make_responses()) {
    const std::string message = serialize_response(response);
    const auto received = deserialize_response(message);
    ASSERT_TRUE(received) << received.error();
    EXPECT_EQ(received->index(), response.index());
    EXPECT_EQ(serialize_response(*received), message);
  }
}

TEST(Protocol, ATruncatedResponseIsAnError) {
  std::mt19937 rng(7);
  for (const WorkerResponse& response : make_responses()) {
    const std::string message = serialize_response(response);
    for (int trial = 0; trial < 20; ++trial)
      EXPECT_FALSE(deserialize_response(message.substr(0, rng() % message.size())));
  }
}

}  // namespace

}  // namespace clbench
