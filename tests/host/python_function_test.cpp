#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "host/python_function.hpp"

namespace clbench {
namespace {

TEST(PythonFunction, FindsTheNamesOfASignatureOverSeveralLines) {
  const auto names =
      find_python_parameters("def f(x,  # (TILE\n      mode=')', n=(1)):\n  return WG\n", "f");
  EXPECT_THAT(names.value(), testing::UnorderedElementsAre("x", "mode", "n", "1"));
}

TEST(PythonFunction, FindsNothingIfTheFunctionMayTakeAnyName) {
  for (const char* source : {"def f(x, **values): pass", "@wrap\ndef f(x): pass", "from m import f",
                             "def f(x): pass\ndef f(y): pass", "def f(x, '"})
    EXPECT_FALSE(find_python_parameters(source, "f")) << source;
}

}  // namespace
}  // namespace clbench
