#include <string>

#include <nlohmann/json.hpp>

#include "capture/benchmark_builder.hpp"
#include "capture/data_fixture.hpp"
#include "capture/sample_trace.hpp"
#include "capture/trace_format.hpp"
#include "plan/signature.hpp"
#include "suite/spec.hpp"
#include "suite/spec_writer.hpp"
#include "support.hpp"
#include "support/json_text.hpp"

namespace clbench {
namespace {

class BenchmarkBuilderTest : public testing::Test {
 protected:
  using Kind = KernelParameter::Kind;

  BenchmarkBuilderTest() {
    data_.add_contents('1', std::string(64, '\0'));
    data_.add_contents('2', make_sequence_bytes(16, 0.1F, 0.37F));
  }

  JsonValue build_json() {
    benchmark_ = build_benchmark("b", launch_, kernel_, data_.store);
    return write_spec(SuiteSpec{.benchmarks = {{.form = benchmark_.spec}}})["benchmarks"][0];
  }

  DataFixture data_;
  TracedLaunch launch_ = make_sample_launch();
  KernelInfo kernel_{.parameters = {{"y", Kind::global, "float4", "float4", 16}}};
  CapturedBenchmark benchmark_;
};

TEST_F(BenchmarkBuilderTest, AChangedBufferIsExpectedAndAnUnchangedOneIsRead) {
  EXPECT_EQ(build_json()["buffers"]["y"].dump(),
            R"({"type":"float4","count":4,"init":0.0,"expect":{"file":"data/b.y.expected.npy"}})");
  launch_.memories[0].output_digest = make_test_digest('1');
  EXPECT_EQ(build_json()["buffers"]["y"].dump(),
            R"({"type":"float4","count":4,"access":"read","init":0.0})");
  EXPECT_THAT(benchmark_.unchanged_writable_buffers, ElementsAre("y"));
}

TEST_F(BenchmarkBuilderTest, TheTypeBehindABytePointerIsInferredWithANote) {
  kernel_.parameters[0].element = "uchar";
  EXPECT_EQ(build_json()["buffers"]["y"]["type"], "float");
  EXPECT_THAT(benchmark_.notes, ElementsAre(HasSubstr("inferred")));
}

TEST_F(BenchmarkBuilderTest, AliasedArgumentsShareABufferAndTheSignatureTellsANumberFromAHandle) {
  launch_.arguments.resize(3, launch_.arguments[0]);
  launch_.arguments[2].bytes = to_bytes<long>({-5});
  kernel_.parameters.push_back({"alias", Kind::global, "void"});
  kernel_.parameters.push_back({"n", Kind::value, "long", "long", 8});
  EXPECT_EQ(build_json()["steps"][0]["args"].dump(), R"({"y":"y","alias":"y","n":{"long":-5}})");
}

TEST_F(BenchmarkBuilderTest, AnUnknownHandleIsAnErrorThatNamesTheArgument) {
  launch_.arguments[0].memory_byte_count = 0;
  EXPECT_THAT(capture_error_message([&] { build_json(); }),
              HasSubstr("argument 1 (global float4* y)"));
}

}  // namespace
}  // namespace clbench
