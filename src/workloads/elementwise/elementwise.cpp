#include <algorithm>
#include <array>
#include <cstddef>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include <fmt/core.h>

#include "data/lazy_array.hpp"
#include "data/random.hpp"
#include "data/type.hpp"
#include "plan/device_info.hpp"
#include "plan/plan.hpp"
#include "plan/program.hpp"
#include "plan/steps.hpp"
#include "support/parallel.hpp"
#include "support/text.hpp"
#include "workloads/device_requirements.hpp"
#include "workloads/elementwise/edge_values.hpp"
#include "workloads/elementwise/flush_to_zero.hpp"
#include "workloads/elementwise/op.hpp"
#include "workloads/elementwise/reference.hpp"
#include "workloads/kernels.hpp"
#include "workloads/registry.hpp"
#include "workloads/workload.hpp"

namespace clbench {
namespace {

constexpr std::array operand_names{"a", "b", "c"};

StringList get_op_names(const std::vector<Type>& types) {
  StringList names;
  for (const Type type : types) {
    for (const Op& op : get_ops(type)) {
      if (!contains(names, op.name)) names.push_back(op.name);
    }
  }
  return names;
}

Op find_op(const std::string& name, Type type) {
  for (const Op& op : get_ops(type)) {
    if (op.name == name) return op;
  }
  throw ParameterError("op", fmt::format("{} has no op '{}'; it has {}", type.get_name(), name,
                                         join(get_op_names({type}))));
}

LazyArray make_random_operand(RandomStream stream, Type type, size_t count,
                              std::optional<Range> range) {
  const size_t size = count * type.width;
  if (!range && !is_floating(type.scalar)) return make_random_bits_array(stream, type.scalar, size);
  const Range bounds = range.value_or(Range());
  return make_uniform_array(stream, type.scalar, size,
                            is_signed(type.scalar) || is_floating(type.scalar) ? bounds.low : 0,
                            bounds.high);
}

Program make_elementwise_program(const Op& op, Type type, const TuningPolicy& policy,
                                 size_t vector_length, double bytes) {
  const Type result = op.get_result_type(type);
  Program program = policy.make_program({"elementwise/elementwise.cl"}, bytes);
  for (const auto& [side, element] : {std::pair<std::string, Type>("IN", type), {"OUT", result}}) {
    define_vector_type(program, side, policy, element.scalar, vector_length * element.width);
    define_number(program, side + "_COMPONENTS", element.width);
  }
  if (is_floating(type.scalar)) {
    define_real(program, type.scalar);
  } else {
    program.define("UNSIGNED_IN", get_name(get_unsigned_scalar(type.scalar)));
    define_number(program, "IN_BYTES", type.get_byte_size());
  }
  program.define("MASK", get_name(get_integer_scalar(get_scalar_size(type.scalar), true)));
  if (op.result == Op::Result::conversion) define_number(program, "IS_CONVERSION", 1);
  if (policy.is_gpu() && type.get_byte_size() == 1 && op.options.packed)
    program.define("PACKED_EXPRESSION", op.options.packed);
  define_number(program, "VECTOR_LENGTH", vector_length);
  define_number(program, "ARITY", op.arity);
  program.define("EXPRESSION", op.expression);
  return program;
}

// `plan` must have its program, and only its operand buffers.
void add_output_and_steps(const Op& op, const DeviceInfo& device, const TuningPolicy& policy,
                          size_t vector_length, Plan& plan) {
  const Type type = plan.buffers.front().type;
  const size_t n = plan.buffers.front().count;
  std::vector<LazyArray> operands;
  std::vector<Argument> args;
  for (const Buffer& buffer : plan.buffers) {
    args.emplace_back(BufferArgument{operands.size()});
    operands.push_back(*buffer.initial_values);
  }
  const size_t vector_count = ceil_div(n, vector_length);
  args.insert(
      args.end(),
      {plan.add_buffer(make_output_buffer(
           "out", op.get_result_type(type), n,
           make_expected_op_output(op, type, operands, device, policy.is_gpu()))),
       make_number_argument(n), make_number_argument(policy.get_vectors_per_thread(vector_count))});
  plan.steps = {policy.make_launch(
      "elementwise", ceil_div(vector_count, policy.get_vectors_per_thread(vector_count)), args)};
  plan.baseline = make_op_baseline(op, type, operands);
}

Plan plan_elementwise(const WorkloadRequest& request) {
  const Type type = request.get_type();
  const Op op = find_op(request.get_choice("op"), type);
  const StringList names(operand_names.begin(), operand_names.begin() + op.arity);
  const size_t n = request.get_length("n", names, type);
  const DeviceInfo& device = request.get_device();
  const TuningPolicy policy(request);
  const size_t result_size = op.get_result_type(type).get_byte_size();
  const size_t vector_length =
      policy.get_vector_length(std::max(type.get_byte_size(), result_size));
  const double bytes = double(n) * double(op.arity * type.get_byte_size() + result_size);

  Plan plan{.program = make_elementwise_program(op, type, policy, vector_length, bytes),
            .work = {double(n), bytes}};
  const bool flushes_operands = type.scalar == Scalar::f32 && !device.float_subnormals;
  if (flushes_operands) define_number(plan.program, "FLUSHES_SUBNORMALS", 1);
  // integer.cl divides 8-bit and 16-bit integers in float.
  if (type.get_byte_size() <= 2 && (op.name == "div" || op.name == "mod"))
    plan.skip_reason = get_float_skip_reason(device);
  Plan edges{.program = plan.program, .label = "edge values"};
  const size_t edge_count = device.is_simulator ? 101 : 8191;
  for (size_t k = 0; k < op.arity; ++k) {
    plan.add_buffer(request.make_input_buffer(names[k], type, n, [&](RandomStream stream) {
      return make_random_operand(stream, type, n, k == 1 ? op.options.b : op.options.a);
    }));
    const LazyArray edge_values =
        make_edge_values(request.make_stream(names[k]), type, edge_count, k, op.arity);
    // An operand that may be flushed has no single result to check; a tiny normal one has.
    edges.add_buffer({names[k], type, edge_count,
                      flushes_operands ? normalize_subnormals(edge_values) : edge_values});
  }
  add_output_and_steps(op, device, policy, vector_length, plan);
  add_output_and_steps(op, device, policy, vector_length, edges);
  plan.validation_plans.push_back(std::move(edges));
  return plan;
}

}  // namespace

Workload make_elementwise_workload() {
  return {"elementwise",
          "applies one operation to each element",
          {{"op", "add", "the operation, on the buffers a, b and c as it needs them",
            get_op_names({{Scalar::i32}, {Scalar::f32}, Type::parse("cfloat")})},
           {"type", "float", "the operand type", get_element_type_names()},
           {"n", Number(1000000), "the number of elements"}},
          {operand_names.begin(), operand_names.end()},
          {"out"},
          plan_elementwise};
}

}  // namespace clbench
