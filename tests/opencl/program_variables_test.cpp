#include <memory>
#include <string>

#include "opencl/program_variables.hpp"

namespace clbench {
namespace {

bool has_variables(const char* text, const char* options = "-cl-std=CL2.0") {
  return declares_program_variables(
      {.sources = {{"a.cl", std::make_shared<const std::string>(text)}}, .options = options});
}

TEST(ProgramVariables, AreFoundInEachForm) {
  for (const char* text :
       {"global int count = 0;", "float cache[4096];", "void f() {} static int a, b;",
        "struct { int x; } state;", "int table[2] = {1, 2};", "int x __attribute__((aligned(8)));",
        "atomic_int x = ATOMIC_VAR_INIT(0);", "kernel void k() { static global int count; }"}) {
    EXPECT_TRUE(has_variables(text)) << text;
  }
  EXPECT_FALSE(has_variables("CONSTANT int count = 0;", "-cl-std=CL1.2"));
}

TEST(ProgramVariables, AreNotConfusedWithOtherDeclarations) {
  for (const char* text : {"constant int table[] = {1, 2};", "typedef struct { int x; } state;",
                           "struct a; enum b { c };", "static int f(int x) __attribute__((pure));",
                           "// int x;\n/* int y; */", "/* int x;", "#define A \\\n int x;\n",
                           "kernel void k() { int x; printf(\"} int y;\"); };",
                           "void f() { static constant int x = 1; const static int y = 2; }"}) {
    EXPECT_FALSE(has_variables(text)) << text;
  }
}

}  // namespace
}  // namespace clbench
