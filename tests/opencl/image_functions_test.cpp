#include <memory>
#include <string>

#include "opencl/image_functions.hpp"
#include "plan/program.hpp"
#include "support.hpp"
#include "support/text.hpp"

namespace clbench {
namespace {

// Returns the functions that get `image` of the kernel `k`, whose body is `body`.
StringList find_image_functions(const std::string& body, const std::string& preamble = "") {
  Program program{
      .sources = {
          {"k.cl", std::make_shared<const std::string>(
                       preamble +
                       "\nkernel void other(image2d_t image) { read_imagei(image, 0); }\n"
                       "kernel __attribute__((x)) void k(image2d_t image, image2d_t second) {" +
                       body + "}")}}};
  program.define("FETCH", "read_imageui");
  return ImageFunctionFinder(program).find_functions("k", "image");
}

TEST(ImageFunctionFinder, FindsTheCallsOfOneParameterOfOneKernel) {
  EXPECT_THAT(find_image_functions("write_imageui(second, get_image_width(image), "
                                   "f(read_imagef((image), 0))); // read_imageh(image, 0)\n"),
              ElementsAre("read_imagef"));
}

TEST(ImageFunctionFinder, FollowsFunctionsAndMacros) {
  EXPECT_THAT(
      find_image_functions("load((int2)(0, 1), image);",
                           "#define READ(a, b) \\\n read_imagef(b, a)\n"
                           "float4 load(int2 p, read_only image2d_t in) { return READ(p, in); }"),
      ElementsAre("read_imagef"));
  EXPECT_THAT(find_image_functions("FETCH(image, 0);"), ElementsAre("read_imageui"));
  EXPECT_THAT(find_image_functions("LOAD(0);", "#define LOAD(p) read_imageh(image, p) + LOAD(p)"),
              ElementsAre("read_imageh"));
}

TEST(ImageFunctionFinder, CountsEveryBranchOfAnIf) {
  EXPECT_THAT(find_image_functions(
                  "\n#if A\nread_imagef(image, 0);\n#else\nread_imageui(image, 0);\n#endif\n"),
              ElementsAre("read_imagef", "read_imageui"));
}

TEST(ImageFunctionFinder, FindsNothingIfItCannotFollowTheImage) {
  EXPECT_THAT(find_image_functions("read_imagef(image, 0); READ(ui, image);",
                                   "#define READ(suffix, x) read_image##suffix(x, 0)"),
              testing::IsEmpty());
  EXPECT_THAT(find_image_functions("read_imagef(image, 0); JOIN(read_image, ui)(image, 0);"),
              testing::IsEmpty());
}

}  // namespace
}  // namespace clbench
