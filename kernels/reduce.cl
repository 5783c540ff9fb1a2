// Two-pass reduction of a[] (and b[]): `reduce` writes one Partial per work-group, and
// reduce_partials combines those.
//
// Host macros:
//   IN, IN_WORD: the element type, and the type of its loads
//   ACC, OUT: the accumulator type and the result type
//   VECTOR_LENGTH, THREADS: elements per vector, and the work-group size
//   ARITY: 2 if b[] is read, else 1
//   OOB_DEFAULT: an element that does not change the result
//   TRANSFORM_OP: the Partial of the elements `a` and `b`; it may use `pivot`
//   REDUCE_OP: the Partial that combines `x` and `y`
//   FINALIZE_OP: the result, from the last Partial `t` and `n`
//   ROUND_TO_IN (optional): converts ACC to IN, and enables estimate_mean
//   REAL and REAL_BYTES, for common/real.cl, if ACC is a floating-point type

#ifndef CLBENCH_REDUCE_CL
#define CLBENCH_REDUCE_CL

#include "common/lanes.cl"
#include "common/real.cl"

typedef LANES(ACC) Acc;
// `extra` is the exponent of a product, or the sum of squares of a standard deviation.
typedef struct {
  Acc value, extra;
} Partial;

INLINE Partial make_partial(Acc value, Acc extra) { return (Partial){value, extra}; }

#ifdef REAL
// Keeps a product as a significand and a separate exponent, so that no partial product overflows.
INLINE Partial normalize_product(Acc value, Acc exponent) {
  const real magnitude = vec_fabs(value);
  if (!ANY(!((magnitude > vec_pow2i(VINT(-EXPONENT_BIAS / 3))) &
             (magnitude < vec_pow2i(VINT(EXPONENT_BIAS / 3))))))
    return make_partial(value, exponent);
  const vint shift = vec_ilogb(magnitude);
  return make_partial(vec_ldexp(value, -shift), exponent + CONVERT(ACC, shift));
}
// A float factor needs no normalization in a double accumulator.
#define MAKE_FACTOR(a) (sizeof(IN) < sizeof(ACC) ? make_partial(a, 0) : normalize_product(a, 0))
INLINE Acc denormalize_product(Partial t) {
  return vec_ldexp(t.value, CONVERT(REAL_INT, clamp(t.extra, R(-9999), R(9999))));
}
#endif

DECLARE_VECTOR(Inputs, IN, IN_WORD, VECTOR_LENGTH)

INLINE Partial transform_input(Acc a, Acc b, Acc pivot) { return TRANSFORM_OP; }
INLINE Partial combine_partials(Partial x, Partial y) { return REDUCE_OP; }
INLINE Partial make_identity(IN pivot) {
  return transform_input((ACC)(IN)OOB_DEFAULT, (ACC)0, (ACC)pivot);
}

// Tree reduction over the work-group. The result is valid in work-item 0.
INLINE Partial reduce_group(Partial t, local Partial* temp_storage) {
#if THREADS > 1
  const uint local_id = get_local_id(0);
  temp_storage[local_id] = t;
  for (uint step = THREADS / 2; step > 0; step /= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (local_id < step)
      temp_storage[local_id] = t = combine_partials(t, temp_storage[local_id + step]);
  }
#endif
  return t;
}

#ifdef ROUND_TO_IN
// Estimates the mean from up to 1024 elements. The standard deviation subtracts this pivot from
// every element, which avoids cancellation in the sum of squares.
SIZED_KERNEL(THREADS) estimate_mean(global const IN* a, ulong n, global IN* pivot) {
  local ACC sums[THREADS];
  const uint local_id = get_local_id(0), samples = min(n, 1024ul);
  ACC sum = 0;
  for (uint k = local_id; k < samples; k += THREADS)
    sum += (ACC)a[n == samples ? k : mul_hi(k * 0x9E3779B97F4A7C15ul, n)] - (ACC)a[0];
  sums[local_id] = sum;
  barrier(CLK_LOCAL_MEM_FENCE);
  if (local_id > 0) return;
  for (uint k = 1; k < THREADS; ++k) sum += sums[k];
  *pivot = ROUND_TO_IN((ACC)a[0] + sum / samples);
}
#endif

INLINE Partial accumulate_vector(Partial t, Inputs x, Inputs y, IN pivot) {
  UNROLLED for (int k = 0; k < VECTOR_LENGTH / SIMD_WIDTH; ++k) {
    t = combine_partials(
        t, transform_input(CONVERT(ACC, x.lanes[k]), CONVERT(ACC, y.lanes[k]), (ACC)pivot));
  }
  return t;
}

// Each work-group reduces `vectors_per_group` vectors, four at a time per work-item. The main loop
// has no bounds check between the loads: with one, a GPU waits for each load before it issues the
// next.
SIZED_KERNEL(THREADS)
reduce(global const IN* a, global const IN* b, ulong n, global const IN* pivots,
       ulong vectors_per_group, global Partial* partials) {
  local Partial temp_storage[THREADS];
  const IN pivot = *pivots;
  Partial accumulators[4];
  UNROLLED for (int u = 0; u < 4; ++u) accumulators[u] = make_identity(pivot);
  const size_t end = (get_group_id(0) + 1) * vectors_per_group;
  size_t i = end - vectors_per_group + get_local_id(0);
  for (; i < end && i + 3 * THREADS < n / VECTOR_LENGTH; i += 4 * THREADS) {
    Inputs x[4], y[4];
    UNROLLED for (int u = 0; u < 4; ++u) {
      x[u] = y[u] = load_Inputs(a, i + u * THREADS, ULONG_MAX, 0);
      if (ARITY > 1) y[u] = load_Inputs(b, i + u * THREADS, ULONG_MAX, 0);
    }
    // Prevents the compiler from serializing the four loads to save registers.
    if (SIMD_WIDTH == 1) mem_fence(CLK_LOCAL_MEM_FENCE);
    UNROLLED for (int u = 0; u < 4; ++u) accumulators[u] =
        accumulate_vector(accumulators[u], x[u], y[u], pivot);
  }
  _Pragma("nounroll") for (; i < end && i * VECTOR_LENGTH < n; i += THREADS) {
    accumulators[0] = accumulate_vector(accumulators[0], load_Inputs(a, i, n, OOB_DEFAULT),
                                        load_Inputs(b, i, n, OOB_DEFAULT), pivot);
  }
  const Partial t =
      reduce_group(combine_partials(combine_partials(accumulators[0], accumulators[1]),
                                    combine_partials(accumulators[2], accumulators[3])),
                   temp_storage);
  if (get_local_id(0) == 0) partials[get_group_id(0)] = t;
}

SIZED_KERNEL(THREADS)
reduce_partials(global const Partial* partials, uint count, ulong n, global const IN* pivots,
                global OUT* out) {
  local Partial temp_storage[THREADS];
  Partial t = make_identity(*pivots);
  _Pragma("unroll 8") for (uint i = get_local_id(0); i < count; i += THREADS) t =
      combine_partials(t, partials[i]);
  t = reduce_group(t, temp_storage);
#if SIMD_WIDTH > 1
  for (int k = 0; k < 4; ++k)
    t = combine_partials(
        make_partial((Acc)(t.value.even, t.value.even), (Acc)(t.extra.even, t.extra.even)),
        make_partial((Acc)(t.value.odd, t.value.odd), (Acc)(t.extra.odd, t.extra.odd)));
  *out = (FINALIZE_OP).s0;
#else
  if (get_local_id(0) == 0) *out = FINALIZE_OP;
#endif
}

#endif  // CLBENCH_REDUCE_CL
