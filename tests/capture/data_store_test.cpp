#include <cstdint>
#include <filesystem>
#include <limits>
#include <optional>
#include <string>
#include <tuple>
#include <vector>

#include "capture/data_fixture.hpp"
#include "capture/data_store.hpp"
#include "capture/sample_trace.hpp"
#include "capture/trace_format.hpp"
#include "data/number.hpp"
#include "data/type.hpp"
#include "suite/spec.hpp"
#include "support.hpp"
#include "support/error.hpp"
#include "support/files.hpp"

namespace clbench {
namespace {

TEST(DataStore, ValuesKeepTheirBits) {
  using Limits = std::numeric_limits<float>;
  const std::string bytes = to_bytes<float>(
      {0.1F, -0.0F, 1e20F, Limits::max(), Limits::denorm_min(), -Limits::infinity()});
  const std::vector<ValueSpec> specs = make_value_specs(bytes, Scalar::f32);
  std::vector<float> values;
  for (const ValueSpec& spec : specs) values.push_back(std::get<Number>(spec.value).as<float>());
  EXPECT_EQ(to_bytes(values), bytes);
  EXPECT_EQ(format_value(specs[0].value), "0.1");
}

TEST(DataStore, InfersOnlyRealNumbers) {
  EXPECT_EQ(infer_floating_scalar(make_sequence_bytes(64, 0.1F, 0.37F)), Scalar::f32);
  EXPECT_EQ(infer_floating_scalar(make_sequence_bytes(64, 0.1, 0.37)), Scalar::f64);
  EXPECT_EQ(infer_floating_scalar(make_sequence_bytes(4, 0.1F, 0.37F)), std::nullopt);
  EXPECT_EQ(infer_floating_scalar(make_sequence_bytes(64, 1, 1)), std::nullopt);
  EXPECT_EQ(infer_floating_scalar(make_sequence_bytes<uint16_t>(128, 0x4000, 1)), std::nullopt);
  EXPECT_EQ(infer_floating_scalar(std::string(256, '\x40')), std::nullopt);
  const std::string pixels = make_sequence_bytes<uint32_t>(64, 0xC8000000, 0x030507);
  EXPECT_EQ(infer_floating_scalar(pixels), std::nullopt);
}

TEST(DataStore, EqualContentsAreStoredOnceForEachType) {
  DataFixture data;
  const std::string bytes = make_sequence_bytes(16, 1, 1);
  data.add_contents('1', bytes);
  const auto store = [&](const char* type_name, const std::string& stem) {
    const Type type = Type::parse(type_name);
    const auto values = data.store.store_array(
        {make_test_digest('1'), 64, type, {64 / type.get_byte_size()}}, stem);
    return std::get<DataFileSpec>(values).path.text;
  };
  EXPECT_EQ(store("int", "a"), "data/a.npy");
  EXPECT_EQ(store("int2", "b"), "data/a.npy");
  EXPECT_EQ(store("int3", "a"), "data/a_2.npy");
  const Path& path = data.directory.get_path();
  EXPECT_EQ(read_text(path / "data/a.npy", 999).substr(data_header_size), bytes);
  EXPECT_EQ(read_text(path / "data/a_2.npy", 999).substr(data_header_size + 8, 8),
            to_bytes<int>({3, 5}));
  data.store.remove_unused_files({"data/a_2.npy"});
  EXPECT_FALSE(exists(path / "data/a.npy"));
  EXPECT_THROW(std::ignore = data.store.read_contents(make_test_digest('2'), 64), InputError);
}

}  // namespace
}  // namespace clbench
