// A suite as typed, unevaluated data. spec_reader.hpp reads it from JSON, spec_writer.hpp writes it
// as JSON, and planning.hpp evaluates it for one case. docs/suites.md defines the keys.
//
// To add a form, add an alternative to its variant: the writer and the planner then fail to compile
// until they handle it. Its keys go into a reader, keys.hpp and docs/suite.schema.json.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "data/number.hpp"
#include "data/type.hpp"
#include "suite/setting_table.hpp"
#include "suite/source_location.hpp"

namespace clbench {

// A number, or a string that holds an expression.
struct ValueSpec {
  Value value;
  SourceLocation location;
};

// A string in which each ${EXPRESSION} stands for its value.
struct TextSpec {
  std::string text;
  SourceLocation location;
};

template <class Item>
struct ListSpec {
  std::vector<Item> items;
  SourceLocation location;
};
using ValueListSpec = ListSpec<ValueSpec>;

// A member of an object whose keys the user chooses.
template <class Spec>
struct NamedSpec {
  std::string name;
  Spec spec;
  SourceLocation name_location;
};
template <class Spec>
using NamedSpecs = std::vector<NamedSpec<Spec>>;

// Returns null if `specs` has no member called `name`.
template <class Spec>
[[nodiscard]] const NamedSpec<Spec>* find_named_spec(const NamedSpecs<Spec>& specs,
                                                     const std::string& name) {
  for (const NamedSpec<Spec>& member : specs) {
    if (member.name == name) return &member;
  }
  return nullptr;
}

// Buffers

// The scalars of a buffer. An absent one, which only "expect" allows, matches any value.
using ScalarListSpec = ListSpec<std::optional<ValueSpec>>;

struct DataFileSpec {
  TextSpec path;
  std::optional<TextSpec> format;  // absent: the extension of `path` decides
  // The options of a DataFile.
  std::optional<TextSpec> key;
  std::optional<bool> has_header;
  std::optional<TextSpec> decimal_mark;
  bool is_normalized = false;
  std::optional<ValueListSpec> shape;  // only in "save"
};
struct FormulaSpec {
  ValueSpec expression;
  std::optional<ValueSpec> sample_size;  // only in "expect"
};
struct UniformSpec {
  ValueSpec low;
  ValueSpec high;
  SourceLocation location;
};
struct NormalSpec {
  ValueSpec mean;
  ValueSpec deviation;
  SourceLocation location;
};
struct PermutationSpec {
  SourceLocation location;
};
// "expect": "reference"
struct ReferenceOutputSpec {
  SourceLocation location;
};
// "init": "generator"
struct GeneratorOutputSpec {
  SourceLocation location;
};
// A condition that must hold at each index i.
struct PredicateSpec {
  ValueSpec expression;
};
// Expected values with "order": "any". A formula here has no sample_size, and a list no null.
struct AnyOrderSpec {
  std::variant<ScalarListSpec, DataFileSpec, FormulaSpec, ReferenceOutputSpec> values;
  SourceLocation location;         // of the key "order"
  std::optional<ValueSpec> where;  // only with a formula, and without `count`
  std::optional<ValueSpec> count;  // an expression, or the name of a buffer
  std::optional<ValueSpec> predicate;
};

// In both variants, a ValueSpec is the value of every scalar.
using InitSpec = std::variant<ValueSpec, ScalarListSpec, DataFileSpec, FormulaSpec, UniformSpec,
                              NormalSpec, PermutationSpec, GeneratorOutputSpec>;
using ExpectSpec = std::variant<ValueSpec, ScalarListSpec, DataFileSpec, FormulaSpec,
                                ReferenceOutputSpec, PredicateSpec, AnyOrderSpec>;

// Returns the `Form` in `spec` or in its AnyOrderSpec, or null.
template <class Form>
[[nodiscard]] const Form* find_expected_form(const std::optional<ExpectSpec>& spec) {
  if (!spec) return nullptr;
  const auto* any_order = std::get_if<AnyOrderSpec>(&*spec);
  return any_order ? std::get_if<Form>(&any_order->values) : std::get_if<Form>(&*spec);
}

// Either `ulp`, or one or both of `rel` and `abs`.
struct ToleranceSpec {
  std::optional<ValueSpec> ulp;
  std::optional<ValueSpec> rel;
  std::optional<ValueSpec> abs;
};

struct BufferSpec {
  TextSpec type;
  std::optional<ValueSpec> count;
  std::optional<ValueListSpec> image;
  std::optional<TextSpec> channel_type;   // only with `image`
  std::optional<TextSpec> channel_order;  // only with `image`
  std::optional<TextSpec> access;
  std::optional<InitSpec> init;
  std::optional<ExpectSpec> expect;
  std::optional<ToleranceSpec> tolerance;
  std::optional<DataFileSpec> save;
  bool is_scratch = false;
  SourceLocation location;
};

// Kernel arguments

struct NullArgumentSpec {};
// {"float4": [1, 2, 3, 4]}
struct TypedValueSpec {
  Type type;
  ValueListSpec values;
};
struct SubBufferSpec {
  TextSpec buffer;
  std::optional<ValueSpec> offset;  // in elements; absent: 0
  std::optional<ValueSpec> count;   // in elements; absent: the rest of the buffer
};
struct LocalMemorySpec {
  ValueSpec bytes;
};
struct SamplerSpec {
  bool is_normalized = false;
  std::optional<TextSpec> addressing;
  std::optional<TextSpec> filter;
};
struct StructFieldSpec;
struct StructSpec {
  std::vector<StructFieldSpec> fields;
};
struct StructFieldSpec {
  std::variant<TypedValueSpec, StructSpec> form;
};

// A ValueSpec is a number or the name of a buffer, and a ValueListSpec is a vector.
using ArgumentSpec = std::variant<NullArgumentSpec, ValueSpec, ValueListSpec, TypedValueSpec,
                                  SubBufferSpec, LocalMemorySpec, SamplerSpec, StructSpec>;

// Steps

struct StepSpec;
using StepListSpec = ListSpec<StepSpec>;

struct LaunchSpec {
  TextSpec kernel;
  ValueListSpec global;
  std::optional<ValueListSpec> local;
  std::optional<ValueListSpec> offset;
  NamedSpecs<ArgumentSpec> arguments;
  bool has_argument_names = false;  // false: `arguments` are in the order of the signature
  SourceLocation location;
};
struct FillSpec {
  TextSpec buffer;
  ValueSpec value;
};
struct CopySpec {
  TextSpec source;
  TextSpec destination;
};
struct SwapSpec {
  TextSpec first;
  TextSpec second;
  SourceLocation location;
};
struct LoopSpec {
  ValueSpec iteration_count;
  std::optional<TextSpec> variable;          // the name of the iteration index; has no ${...}
  std::shared_ptr<const StepListSpec> body;  // not null; shared with the Loop of each Plan
  std::vector<SwapSpec> swaps;
  std::optional<TextSpec> until_zero;
};

struct StepSpec {
  std::variant<LaunchSpec, FillSpec, CopySpec, LoopSpec> form;
  std::optional<ValueSpec> condition;  // "if"
};

// Benchmarks

struct ProgramSpec {
  std::vector<TextSpec> sources;  // empty in a reference that uses the benchmark's
  NamedSpecs<TextSpec> defines;
  std::vector<TextSpec> include_directories;
  std::optional<TextSpec> options;
  SourceLocation location;
};

struct KernelReferenceSpec {
  ProgramSpec program;  // applied on top of the benchmark's
  StepListSpec steps;
  SourceLocation key_location;
};

struct PythonProgramSpec {
  TextSpec path;
  std::optional<TextSpec> function;  // absent: the default name
};
// A function in C or C++.
struct CProgramSpec {
  TextSpec path;
  std::optional<TextSpec> function;        // absent: the default name
  std::optional<ValueListSpec> arguments;  // numbers, expressions and buffer names
  std::optional<TextSpec> options;         // for the host compiler
};
struct CommandSpec {
  std::vector<TextSpec> words;  // not empty
};

// A "reference" or a "generator" that runs on the host.
struct HostProgramSpec {
  std::variant<PythonProgramSpec, CProgramSpec, CommandSpec> form;
  SourceLocation key_location;
};

struct WorkSpec {
  std::optional<ValueSpec> items;
  std::optional<ValueSpec> bytes;
  std::optional<ValueSpec> flops;
};

// A benchmark of the user's kernels.
struct KernelBenchmarkSpec {
  ProgramSpec program;
  std::vector<TextSpec> required_extensions;
  NamedSpecs<BufferSpec> buffers;
  std::optional<HostProgramSpec> generator;
  std::optional<StepListSpec> setup;
  StepListSpec steps;
  // The two forms of "reference". At most one is present.
  std::optional<KernelReferenceSpec> reference;
  std::optional<HostProgramSpec> host_reference;
  std::optional<WorkSpec> work;
};

struct WorkloadBufferSpec {
  std::optional<InitSpec> init;
  std::optional<DataFileSpec> save;
};

// A benchmark of a built-in workload.
struct WorkloadBenchmarkSpec {
  TextSpec workload;  // has no ${...}
  NamedSpecs<WorkloadBufferSpec> buffers;
};

struct SettingSpec {
  const SettingDefinition* definition = nullptr;
  ValueSpec value;  // 0 or 1 for a flag, and a string for a choice
};

// Parameters and their values. Each combination of values is a case.
using ParameterGroupSpec = NamedSpecs<ValueListSpec>;

struct BenchmarkSpec {
  std::variant<WorkloadBenchmarkSpec, KernelBenchmarkSpec> form;
  std::optional<TextSpec> name;
  std::vector<ParameterGroupSpec> parameter_groups = std::vector<ParameterGroupSpec>(1);
  ParameterGroupSpec tuned_parameters;  // "tune"; empty for a built-in workload
  std::vector<ValueSpec> where;         // all must hold
  NamedSpecs<ValueSpec> lets;
  std::vector<SettingSpec> settings;
  SourceLocation location;
};

struct SuiteSpec {
  std::optional<std::string> name;
  std::optional<std::string> description;
  std::vector<SettingSpec> settings;
  std::vector<BenchmarkSpec> benchmarks;
};

}  // namespace clbench
