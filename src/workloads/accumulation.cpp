#include "workloads/accumulation.hpp"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <string>

#include "data/array.hpp"
#include "data/lazy_array.hpp"
#include "data/random.hpp"
#include "data/type.hpp"
#include "plan/device_info.hpp"
#include "plan/plan.hpp"
#include "workloads/workload.hpp"

namespace clbench {
namespace {

double get_unit_roundoff(Scalar scalar) {
  return std::ldexp(1.0, -get_float_format(scalar).digits);
}

}  // namespace

Scalar select_accumulator(Scalar scalar, const DeviceInfo& device) {
  if (is_floating(scalar)) return device.fp64 ? Scalar::f64 : scalar;
  return get_scalar_size(scalar) > 4 ? Scalar::u64 : Scalar::u32;
}

double get_sum_error_bound(size_t n, Scalar accumulator) {
  return (std::sqrt(double(n)) + 64) * get_unit_roundoff(accumulator);
}

double get_product_error_bound(size_t n, Scalar accumulator) {
  return std::expm1(double(n) * get_unit_roundoff(accumulator));
}

LazyArray make_random_terms(RandomStream stream, Scalar scalar, size_t n) {
  return is_floating(scalar) ? make_uniform_array(stream, scalar, n, -2, 2)
                             : make_random_bits_array(stream, scalar, n);
}

LazyArray make_random_factors(RandomStream stream, Scalar scalar, size_t n) {
  const auto generate = [](Array& out, const ArrayList&, RandomStream source) {
    visit_number_type(out.scalar(), [&]<class T>(T) {
      source.generate(out.as<T>(), [spread = 1 / std::sqrt(double(out.size()))](uint64_t word) {
        if constexpr (is_real<T>)
          return T((word % 2 == 0 ? 1 : -1) * (1 + (2 * to_unit(word) - 1) * spread));
        return T(word | 1U);
      });
    });
  };
  return make_lazy_array("random factors", scalar, n, {}, generate, stream);
}

Buffer make_small_integer_buffer(const WorkloadRequest& request, const std::string& name, Type type,
                                 size_t n) {
  const size_t count = std::min(n, max_small_integers);
  const LazyArray integers = make_uniform_array(request.make_stream(name), Scalar::u8, count, 1, 4);
  return {name, type, count,
          make_lazy_array(
              "converted small integers", type.scalar, count, {integers},
              [](Array& out, const ArrayList& in) { out = in[0]->convert_to(out.scalar()); })};
}

}  // namespace clbench
