#include <optional>

#include "capture/layer_environment.hpp"
#include "support.hpp"
#include "support/files.hpp"

namespace clbench {
namespace {

TEST(LayerEnvironment, ALoaderIsPreloadedOnlyIfTheDefaultOneHasNoLayers) {
  TestDirectory directory;
  const Path without_layers = directory.add_file("a.so", "OCL_ICD_VENDORS");
  const Path with_layers = directory.add_file("b.so", "x OPENCL_LAYERS x");
  EXPECT_EQ(
      find_loader_to_preload({without_layers, directory.get_path() / "missing.so", with_layers}),
      with_layers);
  EXPECT_EQ(find_loader_to_preload({with_layers, without_layers}), std::nullopt);
  EXPECT_EQ(find_loader_to_preload({without_layers}), std::nullopt);
}

TEST(LayerEnvironment, TheUsersLayersAndCachesStay) {
  const Environment original{{"OPENCL_LAYERS", "own.so"}, {"XDG_CACHE_HOME", "/c"}};
  const LayerSetup setup{"/layer.so", "/trace", "", "/loader.so"};
  Environment environment = add_layer_to_environment(original, setup, {"app"});
  EXPECT_EQ(environment["OPENCL_LAYERS"], "own.so:/layer.so");
  EXPECT_EQ(environment["LD_PRELOAD"], "/loader.so");
  EXPECT_EQ(environment["XDG_CACHE_HOME"], "/c");
  environment = add_layer_to_environment(original, setup, {"./hashcat.bin", "-b"});
  EXPECT_EQ(environment["XDG_CACHE_HOME"], "/trace/cache");
  EXPECT_EQ(environment["POCL_CACHE_DIR"], "/c/pocl/kcache");
}

TEST(LayerEnvironment, APreloadedLoaderGetsTheDriversOfBothVariables) {
  TestDirectory system;
  TestDirectory trace;
  const Path vendors = system.add_file("a.icd", "liba.so").parent_path();
  const LayerSetup setup{"/layer.so", trace.add_file("trace", "").parent_path(), "", "/loader.so"};
  const Environment environment = add_layer_to_environment(
      {{"OCL_ICD_VENDORS", vendors}, {"OCL_ICD_FILENAMES", "libb.so:libc.so"}}, setup, {"app"});
  const Path merged = environment.at("OCL_ICD_VENDORS");
  EXPECT_EQ(read_text(merged / "a.icd", 100), "liba.so");
  EXPECT_EQ(read_text(merged / "variable_1.icd", 100), "libc.so\n");
  EXPECT_FALSE(environment.contains("OCL_ICD_FILENAMES"));
}

}  // namespace
}  // namespace clbench
