#include <nlohmann/json.hpp>

#include "plan/settings.hpp"
#include "plan/signature.hpp"
#include "suite/exec_spec.hpp"
#include "suite/expand.hpp"
#include "suite/spec.hpp"
#include "suite/spec_writer.hpp"
#include "support.hpp"
#include "support/json_text.hpp"

namespace clbench {
namespace {

SuiteSpec make_scale_spec(const ExecLaunchOptions& options, const Overrides& overrides = {}) {
  using enum KernelParameter::Kind;
  const KernelInfo kernel{
      .name = "scale",
      .parameters = {{.name = "a", .kind = value, .type_name = "float", .element = "float"},
                     {.name = "y", .kind = global, .type_name = "float", .element = "float"},
                     {.name = "tile", .kind = local, .type_name = "int", .element = "int"}}};
  return make_exec_spec({.sources = {TextSpec{"my kernel.cl"}}}, options, {.kernels = {kernel}},
                        overrides);
}

TEST(ExecSpec, ConvertsEveryOption) {
  const ExecLaunchOptions options{.global = "n,2",
                                  .local = "4,1",
                                  .args = {"a=2.5", "y=uniform:2*n", "tile=local:64"},
                                  .expects = {"y=a*y[i]"},
                                  .tolerances = {"y=rel:1e-5,abs:0.5"},
                                  .saves = {"y=y.npy"}};
  const Overrides overrides{.parameters = {{"n", {"8", "2^4"}}},
                            .settings = [](Settings& settings) {
                              settings.cache = CacheMode::hot;
                              settings.cpu_baseline = true;
                              settings.guards = false;
                            }};
  EXPECT_EQ(write_spec(make_scale_spec(options, overrides)), JsonValue::parse(R"json({
    "settings": {"cache": "hot", "cpu_baseline": true},
    "benchmarks": [{
      "params": {"n": [8, "2^4"]}, "let": {"a": 2.5}, "source": "my kernel.cl",
      "buffers": {"y": {"type": "float", "count": "2*n", "init": {"uniform": [0, 1]},
                        "expect": {"formula": "a*y[i]"}, "tolerance": {"rel": 1e-5, "abs": 0.5},
                        "save": "y.npy"}},
      "steps": [{"kernel": "scale", "global": ["n", 2], "local": [4, 1],
                 "args": {"a": "a", "y": "y", "tile": {"local": 64}}}],
      "work": {"items": "(n) * (2)"}}]})json"));
}

JsonValue write_exec_buffer(const KernelParameter& parameter, const std::string& text) {
  const SuiteSpec suite =
      make_exec_spec({.sources = {TextSpec{"k.cl"}}}, {.global = "1", .args = {"x=" + text}},
                     {.kernels = {{"k", {parameter}}}}, {});
  return write_spec(suite)["benchmarks"][0]["buffers"]["x"];
}

TEST(ExecSpec, AGeneratedBufferMayStateItsType) {
  const KernelParameter bytes{"x", KernelParameter::Kind::global, "void"};
  EXPECT_EQ(
      write_exec_buffer(bytes, "uniform:1 ? 2 : 3:half"),
      JsonValue::parse(R"({"type": "half", "count": "1 ? 2 : 3", "init": {"uniform": [0, 1]}})"));
  EXPECT_EQ(write_exec_buffer(bytes, "out:1 ? 2 : 3")["type"], "uchar");
  EXPECT_THAT(capture_error_message([&] { write_exec_buffer(bytes, "zeros:8:flaot"); }),
              HasSubstr("did you mean 'float'"));
  EXPECT_THAT(capture_error_message([&] { write_exec_buffer(bytes, "uniform:8"); }),
              HasSubstr("uniform:COUNT:TYPE"));
}

TEST(ExecSpec, AnImageGetsTheFormatThatTheKernelUses) {
  KernelParameter image{.name = "x",
                        .kind = KernelParameter::Kind::image,
                        .type_name = "image2d_t",
                        .image_functions = {"write_imagef"}};
  EXPECT_EQ(
      write_exec_buffer(image, "out:4,2:uchar4"),
      JsonValue::parse(R"({"type": "uchar4", "image": [4, 2], "channel_type": "unorm_int8"})"));
  image.image_functions = {"write_imageui"};
  EXPECT_FALSE(write_exec_buffer(image, "out:4,2:uchar4").contains("channel_type"));
  EXPECT_EQ(write_exec_buffer(image, "out:4,2")["type"], "uint4");
}

TEST(ExecSpec, MissingArgumentsGiveACommandLineToComplete) {
  const std::string error =
      capture_error_message([] { return make_scale_spec({.args = {"a=2"}}); });
  EXPECT_THAT(error, testing::StartsWith("no value for --global, y, tile."));
  EXPECT_THAT(error, testing::EndsWith("clbench exec 'my kernel.cl' --global SIZE --arg a=2 --arg "
                                       "y=signed:COUNT --arg tile=local:BYTES"));
}

TEST(ExecSpec, RejectsAnUnusedSweepAndAnUnknownToleranceRule) {
  ExecLaunchOptions options{.global = "4", .args = {"a=2", "y=out:4", "tile=local:64"}};
  EXPECT_THAT(capture_error_message(
                  [&] { return make_scale_spec(options, {.parameters = {{"n", {"1"}}}}); }),
              HasSubstr("--set n: nothing uses it"));
  options.tolerances = {"y=ulps:1"};
  EXPECT_EQ(capture_error_message([&] { return make_scale_spec(options); }),
            "--tolerance y: unknown rule 'ulps'; did you mean 'ulp'?");
}

}  // namespace
}  // namespace clbench
