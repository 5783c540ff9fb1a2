#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <ranges>
#include <string_view>
#include <utility>

#include <fmt/core.h>

#include "data/random.hpp"
#include "data/type.hpp"
#include "plan/plan.hpp"
#include "plan/program.hpp"
#include "plan/steps.hpp"
#include "support/parallel.hpp"
#include "support/text.hpp"
#include "workloads/accumulation.hpp"
#include "workloads/kernels.hpp"
#include "workloads/reduce/reference.hpp"
#include "workloads/registry.hpp"
#include "workloads/workload.hpp"

namespace clbench {
namespace {

// The macros of kernels/reduce.cl for one op.
struct ReduceOp {
  const char* name;
  Reduction op;
  const char* oob_default;
  const char* transform_op;
  const char* reduce_op;
  const char* finalize_op;
};

constexpr const char* add_values = "make_partial(x.value + y.value, 0)";

// Where a name has two rows, the first is for integers and the second for reals.
constexpr std::array reduce_ops{
    ReduceOp{"sum", Reduction::sum, "0", "make_partial(a, 0)", add_values, "t.value"},
    ReduceOp{"prod", Reduction::prod, "1", "make_partial(a, 0)",
             "make_partial(x.value * y.value, 0)", "t.value"},
    ReduceOp{"prod", Reduction::prod, "1", "MAKE_FACTOR(a)",
             "normalize_product(x.value * y.value, x.extra + y.extra)", "denormalize_product(t)"},
    ReduceOp{"min", Reduction::min, "pivot", "make_partial(a, 0)",
             "make_partial(min(x.value, y.value), 0)", "t.value"},
    ReduceOp{"min", Reduction::min, "pivot", "make_partial(a, 0)",
             "make_partial(x.value != x.value ? y.value : vec_min(x.value, y.value), 0)",
             "t.value"},
    ReduceOp{"max", Reduction::max, "pivot", "make_partial(a, 0)",
             "make_partial(max(x.value, y.value), 0)", "t.value"},
    ReduceOp{"max", Reduction::max, "pivot", "make_partial(a, 0)",
             "make_partial(x.value != x.value ? y.value : vec_max(x.value, y.value), 0)",
             "t.value"},
    ReduceOp{"dot", Reduction::dot, "0", "make_partial(a * b, 0)", add_values, "t.value"},
    ReduceOp{"mean", Reduction::mean, "0", "make_partial(a, 0)", add_values, "t.value / (ACC)n"},
    ReduceOp{"stddev", Reduction::stddev, "pivot",
             "make_partial(a - pivot, (a - pivot) * (a - pivot))",
             "make_partial(x.value + y.value, x.extra + y.extra)",
             "sqrt(vec_fabs(t.extra - t.value / (ACC)n * t.value) / (ACC)max(n - 1, 1ul))"},
};

const ReduceOp& find_reduce_op(std::string_view name, Type type) {
  const auto is_named = [&](const ReduceOp& op) { return op.name == name; };
  if (is_floating(type.scalar))
    return *std::ranges::find_if(std::views::reverse(reduce_ops), is_named);
  return *std::ranges::find_if(reduce_ops, is_named);
}

class ReducePlanner {
 public:
  explicit ReducePlanner(const WorkloadRequest& request)
      : request_(request),
        policy_(request),
        type_(request.get_type()),
        op_(find_reduce_op(request.get_choice("op"), type_)),
        result_(has_real_result() && !is_floating(type_.scalar) ? Scalar::f64 : type_.scalar),
        accumulator_(is_min_or_max() ? type_.scalar
                                     : select_accumulator(result_, request.get_device())),
        threads_(policy_.get_work_group_size(1024)),
        vector_length_(policy_.get_vector_length(type_.get_byte_size())) {}

  Plan make_plan() const {
    const StringList names = split_whitespace(op_.op == Reduction::dot ? "a b" : "a");
    const size_t n = request_.get_length("n", names, type_);
    const auto generate = op_.op == Reduction::prod ? make_random_factors : make_random_terms;
    Plan plan{.program = make_program(),
              .work = {double(n), double(n * names.size() * type_.get_byte_size())}};
    Plan exact{.program = plan.program, .label = "small integers"};
    for (const std::string& name : names) {
      plan.add_buffer(request_.make_input_buffer(
          name, type_, n, [&](RandomStream stream) { return generate(stream, type_.scalar, n); }));
      exact.add_buffer(make_small_integer_buffer(request_, name, type_, n));
    }
    add_output_and_steps(plan, false);
    if (is_floating(type_.scalar) && (op_.op == Reduction::sum || op_.op == Reduction::dot)) {
      add_output_and_steps(exact, true);
      plan.validation_plans.push_back(std::move(exact));
    }
    return plan;
  }

 private:
  bool is_min_or_max() const { return op_.op == Reduction::min || op_.op == Reduction::max; }
  bool has_real_result() const { return op_.op == Reduction::mean || op_.op == Reduction::stddev; }
  bool needs_pivot() const { return op_.op == Reduction::stddev; }

  Program make_program() const {
    Program program = policy_.make_program({"reduce.cl"});
    if (is_floating(accumulator_)) define_real(program, accumulator_);
    define_vector_type(program, "IN", policy_, type_.scalar, vector_length_);
    program.define("ACC", get_name(accumulator_));
    program.define("OUT", get_name(result_));
    program.define("OOB_DEFAULT", op_.oob_default);
    program.define("TRANSFORM_OP", op_.transform_op);
    program.define("REDUCE_OP", op_.reduce_op);
    program.define("FINALIZE_OP", op_.finalize_op);
    if (needs_pivot())
      program.define("ROUND_TO_IN",
                     "convert_" + type_.get_name() + (is_floating(type_.scalar) ? "" : "_sat_rte"));
    define_number(program, "ARITY", op_.op == Reduction::dot ? 2 : 1);
    define_number(program, "VECTOR_LENGTH", vector_length_);
    define_number(program, "THREADS", threads_);
    return program;
  }

  // `plan` must have its program, and only its input buffers.
  void add_output_and_steps(Plan& plan, bool is_exact) const {
    const BufferArgument a = get_buffer_argument(plan, "a");
    const BufferArgument b = op_.op == Reduction::dot ? get_buffer_argument(plan, "b") : a;
    const size_t n = plan.buffers[a.buffer_index].count;
    ReduceProblem problem{op_.op, result_, accumulator_};
    problem.flushes_subnormals =
        type_.scalar == Scalar::f32 && !request_.get_device().float_subnormals;
    for (const Buffer& buffer : plan.buffers) problem.inputs.push_back(*buffer.initial_values);

    const BufferArgument out = plan.add_buffer(
        make_output_buffer("out", {result_}, 1, make_expected_reduction(problem, is_exact)));
    plan.baseline =
        make_reduce_baseline(problem, fmt::format("{} on {}", op_.name, type_.get_name()));

    // These sizes keep the chains of additions in both kernels well below sqrt(n), which
    // get_sum_error_bound assumes.
    const size_t vector_count = ceil_div(n, vector_length_);
    const size_t max_groups = policy_.is_gpu() ? threads_ / 16 * policy_.get_compute_unit_count()
                                               : size_t(std::sqrt(double(n)) / 4) + 1;
    const size_t vectors_per_group =
        round_up(std::max(ceil_div(vector_count, max_groups), size_t{policy_.is_gpu() ? 1U : 64U}),
                 4 * threads_);
    const size_t groups = ceil_div(vector_count, vectors_per_group);
    const BufferArgument partials = plan.add_buffer(
        make_scratch_buffer("partials", {accumulator_}, 2 * policy_.get_simd_width() * groups));
    // For min and max the pivot is a[0], which as OOB_DEFAULT does not change the result.
    const BufferArgument pivot =
        needs_pivot() ? plan.add_buffer(make_scratch_buffer("pivot", type_, 1)) : a;
    if (needs_pivot())
      plan.steps.emplace_back(
          make_group_launch("estimate_mean", 1, threads_, {a, make_number_argument(n), pivot}));
    plan.steps.emplace_back(make_group_launch(
        "reduce", groups, threads_,
        {a, b, make_number_argument(n), pivot, make_number_argument(vectors_per_group), partials}));
    plan.steps.emplace_back(make_group_launch(
        "reduce_partials", 1, threads_,
        {partials, make_number_argument(groups), make_number_argument(n), pivot, out}));
  }

  const WorkloadRequest& request_;
  TuningPolicy policy_;
  Type type_;
  const ReduceOp& op_;
  Scalar result_;
  Scalar accumulator_;
  size_t threads_;
  size_t vector_length_;
};

}  // namespace

Workload make_reduce_workload() {
  StringList names;
  for (const ReduceOp& op : reduce_ops) {
    if (!contains(names, op.name)) names.emplace_back(op.name);
  }
  return {"reduce",
          "reduces an array to one value",
          {{"op", "sum", "the reduction; only dot reads the buffer b", names},
           {"type", "float", "the element type", get_number_type_names()},
           {"n", Number(1U << 24U), "the number of elements"}},
          {"a", "b"},
          {"out"},
          [](const WorkloadRequest& request) { return ReducePlanner(request).make_plan(); }};
}

}  // namespace clbench
