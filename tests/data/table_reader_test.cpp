#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <random>
#include <string>
#include <utility>
#include <vector>

#include <fmt/core.h>

#include "data/data_file.hpp"
#include "data/data_file_fixtures.hpp"
#include "data/table_reader.hpp"
#include "data/type.hpp"
#include "support.hpp"
#include "support/text.hpp"

namespace clbench {
namespace {

struct NamedText {
  std::string file_name;
  std::string text;
};

TEST(TableReader, CommonWritersGiveTheSameValues) {
  const std::vector<NamedText> files{
      {"numpy.csv", "# a,b\n5.0e-01,1.5e+00\n-2.0e+00,1.234e+03\n"},
      {"numpy_spaces.csv", "0.5 1.5\n-2 1234\n"},
      {"pandas.csv", ",a,b\n0,0.5,1.5\n1,-2.0,1234.0\n"},
      {"pandas_default_names.csv", ",0,1\n7,0.5,1.5\n3,-2.0,1234.0\n"},
      {"pandas_no_index.csv", "0,1\n0.5,1.5\n-2.0,1234.0\n"},
      {"pandas_saved_twice.csv", ",Unnamed: 0,a,b\n0,0,0.5,1.5\n1,1,-2,1234\n"},
      {"pandas_series.csv", ",0\n0,0.5\n1,1.5\n2,-2.0\n3,1234.0\n"},
      {"pandas.tsv", "\ta\tb\nr\t0.5\t1.5\ns\t-2\t1234\n"},
      {"pandas_spaces.txt", " 0 1\n0 0.5 1.5\n1 -2.0 1234.0\n"},
      {"pandas_to_string.txt", "     0       1\n0  0.5     1.5\n1 -2.0  1234.0"},
      {"r.csv", "\"\",\"V1\",\"V2\"\n\"1\",0.5,1.5\n\"2\",-2,1234\n"},
      {"r_csv2.csv", "\"\";\"V1\";\"V2\"\n\"1\";0,5;1,5\n\"2\";-2;1234\n"},
      {"r_table.txt", "\"V1\" \"V2\"\n\"1\" 0.5 1.5\n\"2\" -2 1234\n"},
      {"r_vector.txt", "\"x\"\n\"1\" 0.5\n\"2\" 1.5\n\"3\" -2\n\"4\" 1234\n"},
      {"octave.txt",
       "# Created by Octave\n# name: a\n# type: matrix\n# rows: 2\n# columns: 2\n"
       " 0.5 1.5\n -2 1234\n\n\n"},
      {"octave_vector.txt", "# ndims: 3\n 1 1 4\n 0.5\n 1.5\n -2\n 1234\n"},
      {"excel.csv",
       "\xEF\xBB\xBF"
       "a,b\r\n0.5,1.5\r\n-2,\"1,234.00\"\r\n,\r\n"},
      {"excel_german.csv", "sep=;\r\nL\xE4nge;\"b;\nc\"\r\n0,5;1,5\r\n-2;1.234\r\n"},
      {"excel_french.tsv", "0,5\t1,5\n\u22122\t1\u202F234,0\n"},
      {"excel_one_column.csv", "Wert\r\n0,5\r\n1,5\r\n-2\r\n1234\r\n"},
      {"excel_offset.csv", "Run 3,,,\n,,,\n,a,b,\n,0.5,1.5,\n,-2,1234,\n"},
      {"libreoffice.csv", "\"0,5\",\"1,5\"\n-2,1234\n"},
      {"spaced_header.csv", "Sample 1\n0.5\n1.5\n-2\n1234\n\n"},
      {"quoted_title.csv", "Title\n\"0.5\",\"1.5\"\n\"-2\",\"1234\"\n"},
      {"titled_column.csv", "Title\n\"\"\nvalue\n0.5\n1.5\n-2\n1234\n"},
      {"commas.tsv", "0.5,1.5\n-2,1234\n"},
      {"pandas_quoted.txt", "\"\" \"0\" \"1\"\n\"0\" 0.5 1.5\n\"1\" -2.0 1234.0\n"},
      {"pandas_no_index.txt", "0 1\n0.5 1.5\n-2.0 1234.0\n"},
      {"mac.csv", "0.5,1.5\r-2,1234\r"},
      {"python_on_windows.csv", "0.5\r\r\n1.5\r\r\n-2\r\r\n1234\r\r\n"},
      {"aligned.csv", "0.5,\t1.5 # first\n\n -2 ,\t+1234\n"},
      {"fortran.txt", "5.0D-01 1.5d0\n-2 1.234D+03\n"},
      {"free_form.txt", "0.5 1.5# a\n\t-2\n\n0x4d2 # b\n"}};
  for (const auto& [file_name, text] : files) {
    std::vector<double> values;
    EXPECT_EQ(capture_error_message(
                  [&] { values = read_values({file_name}, text, {{Scalar::f64}, "input"}); }),
              "");
    EXPECT_THAT(values, ElementsAre(0.5, 1.5, -2, 1234)) << file_name;
  }
}

TEST(TableReader, AnErrorNamesTheLineTheColumnAndTheCause) {
  const std::vector<std::pair<NamedText, std::string>> cases{
      {{"a.csv", "1,2\n#####,3\n4,5\n"}, "a.csv:2: column 1: '#####'"},
      {{"a.txt", "1 2 3\n4 #N/A 6\n"}, "a.txt:2: column 2: '#N/A' is a missing value"},
      {{"a.txt", "1\n#DIV/0!\n3\n"}, "a.txt:2: column 1: '#DIV/0!' is a missing value"},
      {{"a.csv", "NA\n2\n3\n"}, "a.csv:1: column 1: 'NA' is a missing value"},
      {{"a.txt", "1\t2\t3\n4\t\t6\n"}, "a.txt:2: column 2: the cell is empty"},
      {{"a.txt", "1\t2\t3\n4\t5\t\n"}, "a.txt:2: column 3: the cell is empty"},
      {{"a.csv", "a,b\r\n5,2\r\n,\r\n3,4\r\n"}, "a.csv:3: column 1: the cell is empty"},
      {{"a.csv", "a\n1\n\n3\n"}, "a.csv:3: column 1: the cell is empty"},
      {{"a.csv", "\"\"\n1.0\n"}, "a.csv:1: column 1: the cell is empty"},
      {{"a.csv", "a\n1.0\n\"\"\n"}, "a.csv:3: column 1: the cell is empty"},
      {{"a.csv", ",2.5\n3.5,4\n"}, "a.csv:2: column 1: this row has the value '3.5', but line 1"},
      {{"a.csv", "1,2,3\n4,5\n"}, "a.csv:2: column 3: this row ends, but line 1 has a value"},
      {{"a.csv", "1.5\n2\n3\n1,234\n"}, "a.csv:4: column 1: '1,234' is not a number"},
      {{"a.csv", "a;b\n0,5;1.5\n"},
       "a.csv:2: column 2: '1.5' is not a number with a decimal comma"},
      {{"a.csv", "a,b\nm,s\n1,2\n"}, "a.csv:2: this is a second row of text"},
      {{"a.csv", "a\nb\n1\n"}, "a.csv:2: this is a second row of text"},
      {{"a.csv", "5%\n6\n"}, "a.csv:1: column 1: '5%' is not a number"},
      {{"a.txt", "1.#INF 2\n"}, "a.txt:1: column 1: '1.#INF' is not a number"},
      {{"a.csv", "a\n1e39\n"}, "a.csv:2: column 1: 1e+39 does not fit in float"},
      {{"a.txt", "(1+2j)\n"}, "a.txt:1: column 1: '(1+2j)' is complex, but the buffer is float"},
      {{"a.txt", "# ndims: 2\n 2 2\n1\n2\n3\n4\n"}, "a.txt:2: this line holds Octave's dimensions"},
      {{"a.txt", "# Created by Octave\n# name: a\n# type: double_range\n1 5 1\n"},
       "a.txt:3: Octave's type 'double_range'"},
      {{"a.txt", "# Created by Octave\n# name: a\n# type: scalar\n1\n# name: b\n2\n"},
       "a.txt:5: this is a second Octave variable"},
      {{"a.txt", "2 3\n1 2 3\n4 5 6\n"}, "a.txt:1: this line may hold the dimensions"},
      {{"a.txt", "0 0.5\n1 1.5\n"}, "a.txt:1: the first column counts the rows"},
      {{"a.csv", ",a\n0,\n1,1.5\n"}, "a.csv:2: column 2: the cell is empty"},
      {{"a.csv", "a,b\n"}, "a.csv holds no values"}};
  for (const auto& [file, message] : cases) {
    EXPECT_THAT(get_read_error({file.file_name}, file.text, describe_buffer("float")),
                HasSubstr(message));
  }
}

// Expects that `text` is ambiguous, and that a count or the options of `file` select `values`.
void expect_ambiguity(const std::string& text, const std::string& message, DataFile file,
                      const std::vector<double>& values) {
  file.path = "a.csv";
  EXPECT_THAT(get_read_error({file.path}, text, describe_buffer("float")), HasSubstr(message));
  EXPECT_EQ(read_values(file, text, describe_buffer("float")), values) << text;
  EXPECT_EQ(read_values({file.path}, text, describe_buffer("float", values.size())), values)
      << text;
}

TEST(TableReader, AnOptionOrTheCountResolvesAnAmbiguity) {
  expect_ambiguity("7,5\n1,25\n", "decimal comma", {.decimal_mark = ','}, {7.5, 1.25});
  expect_ambiguity("7,5\n1,25\n", "decimal comma", {.decimal_mark = '.'}, {7, 5, 1, 25});
  expect_ambiguity("0\n5\n7\n", "pandas", {.has_header = true}, {5, 7});
  expect_ambiguity("0\n5\n7\n", "pandas", {.has_header = false}, {0, 5, 7});
  expect_ambiguity("x,y\n5,6\n7,8\n", "name of the buffer", {.key = "x"}, {5, 7});
  expect_ambiguity("x,y\n5,6\n7,8\n", "name of the buffer", {.key = "*"}, {5, 6, 7, 8});
  expect_ambiguity("id,v\n1,0.5\n2,1.5\n", "may be an index", {.key = "v"}, {0.5, 1.5});
  expect_ambiguity("0,0.5\n1,1.5\n", "may be an index", {.key = "1"}, {0.5, 1.5});
}

TEST(TableReader, APossibleThousandsSeparatorNeedsTheDecimalMark) {
  const BufferDescription buffer = describe_buffer("double");
  EXPECT_THAT(get_read_error({"a.csv"}, "5;1.250\n", buffer),
              HasSubstr("a.csv:1: column 2: the point in '1.250' may be a decimal mark"));
  EXPECT_THAT(get_read_error({"a.tsv"}, "5\t1,250\n", buffer), HasSubstr("the comma in '1,250'"));
  EXPECT_THAT(read_values({.path = "a.csv", .decimal_mark = ','}, "5;1.250\n", buffer),
              ElementsAre(5, 1250));
  EXPECT_THAT(read_values({"a.csv"}, "1.250;0.5\n", buffer), ElementsAre(1.25, 0.5));
}

TEST(TableReader, AKeySelectsAndOrdersColumns) {
  const BufferDescription buffer = describe_buffer("int2");
  const DataFile file{.path = "a.csv", .key = "b, a"};
  EXPECT_THAT(read_values(file, "name,a,note,b\n\"p,\nq\",1,,2\nr,3,#N/A,4\n", buffer),
              ElementsAre(2, 1, 4, 3));
  EXPECT_THAT(read_values(file, "# a,b\n1,2\n", buffer), ElementsAre(2, 1));
  EXPECT_THAT(get_read_error(file, "a,c\n1,2\n", buffer), HasSubstr("a.csv:1: unknown column 'b'"));
  EXPECT_THAT(get_read_error(file, "1,2\n", buffer), HasSubstr("has no header"));
}

TEST(TableReader, ColumnsMustSuitTheVectorWidth) {
  for (const std::string file_name : {"a.csv", "a.txt"}) {
    EXPECT_THAT(
        get_read_error({file_name}, "5 2 3\n4 5 6\n7 8 9\n1 2 3\n", describe_buffer("int4")),
        HasSubstr("the shape is (4, 3)"));
  }
}

TEST(TableReader, ReadsComplexNumbersOfNumpyOctaveAndR) {
  for (const std::string text : {" (1.0e+00-2.0e+00j)  (0.0e+00+5.0e-01j)\n", " (1,-2) (0,0.5)\n",
                                 "1-2i,0+0.5i\n", "z\n(1-2j)\n0.5j\n"}) {
    EXPECT_THAT(read_values({"a.txt"}, text, describe_buffer("cfloat")), ElementsAre(1, -2, 0, 0.5))
        << text;
  }
}

TEST(TableReader, ConvertsEachCellExactly) {
  const auto read = [](std::string_view text, Scalar scalar) {
    return read_table(text, {"a.txt", FileFormat::text}, {{scalar}});
  };
  EXPECT_EQ(read("9.007199254740993e+15", Scalar::i64).as<int64_t>()[0], 9007199254740993);
  EXPECT_TRUE(std::signbit(read("-0", Scalar::f16).at(0).to_double()));
  EXPECT_THAT(to_doubles(read("True FALSE -0", Scalar::u8)), ElementsAre(1, 0, 0));
  EXPECT_THAT(to_doubles(read("1e-400 -Inf", Scalar::f32)), ElementsAre(0, -INFINITY));
  EXPECT_THAT(capture_error_message([&] { read("1 256", Scalar::u8); }),
              HasSubstr("column 2: 256 does not fit in uchar"));
  EXPECT_THAT(capture_error_message([&] { read("1e400", Scalar::f64); }), HasSubstr("not fit"));
}

TEST(TableReader, RandomTablesRoundTripThroughRandomDialects) {
  std::mt19937 rng(5);
  const auto choose = [&](std::string_view choices) { return choices[rng() % choices.size()]; };
  for (int trial = 0; trial < 500; ++trial) {
    const size_t column_count = 2 + rng() % 4;
    const char delimiter = choose(",;\t|");
    const bool is_quoted = rng() % 3 == 0;
    const char decimal_mark = delimiter == ',' && !is_quoted ? '.' : choose(".,");
    const bool has_header = rng() % 2 == 0;
    const bool has_index = has_header && rng() % 2 == 0;
    const std::string line_end = std::array{"\n", "\r\n", "\r"}[rng() % 3];
    std::string text;
    const auto append_row = [&](const std::string& index, StringList cells) {
      if (has_index) cells.insert(cells.begin(), index);
      for (std::string& cell : cells) cell = is_quoted ? '"' + cell + '"' : cell;
      text += join(cells, {&delimiter, 1}) + line_end;
    };
    if (has_header) append_row("", StringList(column_count, "a name"));
    std::vector<double> expected;
    for (size_t row = 0, row_count = 1 + rng() % 5; row < row_count; ++row) {
      StringList cells;
      while (cells.size() < column_count) {
        expected.push_back(std::ldexp(double(rng()) - 0x1p31, int(rng() % 80) - 70));
        cells.push_back(fmt::format("{}", expected.back()));
        std::ranges::replace(cells.back(), '.', decimal_mark);
      }
      append_row(std::to_string(row), cells);
    }
    EXPECT_EQ(to_doubles(read_table(text, {"a.csv", FileFormat::csv}, describe_buffer("double"))),
              expected)
        << text;
  }
}

TEST(TableReader, ATableOfSeveralChunksKeepsItsOrderAndLineNumbers) {
  const std::string padding(1000, ' ');
  std::string text;
  std::vector<double> expected;
  for (int row = 0; row < 2500; ++row) {
    text += fmt::format("{},-1{}\r\n", 2 * row, padding);
    expected.insert(expected.end(), {2.0 * row, -1});
  }
  const DataFile file{"a.csv", FileFormat::csv};
  EXPECT_EQ(to_doubles(read_table(text, file, describe_buffer("int"))), expected);
  EXPECT_THAT(capture_error_message([&] { return read_table(text + "1,", file, {}); }),
              HasSubstr("a.csv:2501: column 2"));
}

}  // namespace
}  // namespace clbench
