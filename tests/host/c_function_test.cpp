#include <string>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "data/type.hpp"
#include "host/c_function.hpp"
#include "support/text.hpp"

namespace clbench {
namespace {

TEST(CFunction, FindsTheDefinitionAmongDeclarationsCallsAndComments) {
  const auto parameters = find_c_parameters(R"(
      void f(int); // void f(int a) {
      /* f(b) { */
      static void f(const float x[restrict static N], std::pair<int, int>* pairs, unsigned n = 2) {}
      int main(void) { f(1); })",
                                            "f");
  ASSERT_TRUE(parameters);
  StringList names;
  for (const CParameter& parameter : *parameters) names.push_back(parameter.name);
  EXPECT_THAT(names, testing::ElementsAre("x", "pairs", "n"));
  EXPECT_THAT(find_c_parameters("void f(void) {}", "f").value(), testing::IsEmpty());
}

TEST(CFunction, FindsNothingForAnOverloadedMissingOrUnfinishedFunction) {
  for (const char* source : {"void f(int a) {} void f(long a) {}", "void g() {}", "f(", "/* f"})
    EXPECT_FALSE(find_c_parameters(source, "f")) << source;
}

TEST(CFunction, RejectsOnlyPointersThatMisreadTheBuffer) {
  const auto has_conflict = [](const std::string& declaration, const char* type) {
    return find_c_parameters("void f(" + declaration + ") {}", "f")
        .value()
        .at(0)
        .conflicts_with(Type::parse(type));
  };
  EXPECT_TRUE(has_conflict("const double* x", "float"));
  EXPECT_TRUE(has_conflict("int x[]", "float"));
  EXPECT_TRUE(has_conflict("unsigned long int* x", "uint"));
  EXPECT_FALSE(has_conflict("unsigned* x", "int"));
  EXPECT_FALSE(has_conflict("float* x", "float4"));
  EXPECT_FALSE(has_conflict("const unsigned char* x", "float"));
  EXPECT_FALSE(has_conflict("struct body* x", "float"));
  EXPECT_FALSE(has_conflict("float* x", "uchar"));
  EXPECT_FALSE(has_conflict("uint16_t* x", "half"));
}

}  // namespace
}  // namespace clbench
