// Monte Carlo integration of sin over [0, pi/2], from the first n values of one random stream.
// Integrand values are summed in fixed point, in units of 2^-22, so the result does not depend on
// the order of additions. accumulate_samples writes one partial sum per work-group, and
// reduce_partials adds those.
//
// Host macros:
//   LCG (optional): use the LCG instead of Philox
//   THREADS, and ulong as ACCUMULATOR, for common/group_scan.cl

#ifndef CLBENCH_MONTE_CARLO_CL
#define CLBENCH_MONTE_CARLO_CL

#include "common/generators.cl"
#include "common/group_scan.cl"
#include "common/lanes.cl"

// Returns sin(pi/2 * u) in units of 2^-22, within one unit, for u = to_unit_float(x).
INLINE UintLanes eval_integrand(UintLanes x) {
  const LANES(float) u = to_unit_float(x), z = u * u;
  const LANES(float) p =
      (((0.000151678527f * z - 0.00467415759f) * z + 0.0796899274f) * z - 0.645963788f) * z +
      1.57079637f;
  return AS(uint, p * u + 2.0f) - as_uint(2.0f);
}

INLINE ulong2 reduce_group_sums(ulong2 thread_sums, local ScanTempStorage* temp_storage) {
  ulong x, y;
  group_exclusive_scan(thread_sums.x, temp_storage, &x);
  group_exclusive_scan(thread_sums.y, temp_storage + 1, &y);
  return (ulong2)(x, y);
}

// Each lane draws 4 * `iterations` consecutive words. It sums the integrand values, and also the
// words, as a checksum that detects a missed draw.
GROUP_KERNEL accumulate_samples(global const uint* seed, ulong n, uint iterations,
                                global ulong2* partials) {
  local ScanTempStorage temp_storage[2];
  const ulong first = get_global_id(0) * SIMD_WIDTH * 4 * iterations;
  UintLaneArray low, high, sample_counts;
  for (uint k = 0; k < SIMD_WIDTH; ++k) {
    const ulong start = first + k * 4 * iterations;
    sample_counts.scalars[k] = start < n ? min(n - start, (ulong)4 * iterations) : 0;
#ifdef LCG
    const LcgJump jump = compute_lcg_jump(start);
    low.scalars[k] = APPLY_JUMP(*seed, jump);
#else
    low.scalars[k] = start / 4;
    high.scalars[k] = start / 4 >> 32;
#endif
  }
  UintLaneArray integrand_sums = {0}, word_sums = {0};
  for (uint iteration = 0; iteration < iterations; ++iteration) {
    UintLanes x[4];
#ifdef LCG
    UNROLLED for (uint w = 0; w < 4; ++w) x[w] = APPLY_JUMP(low.lanes, compute_lcg_jump(w + 1));
    low.lanes = x[3];
#else
    compute_philox(low.lanes + iteration, high.lanes, *seed, x);
#endif
    UNROLLED for (uint w = 0; w < 4; ++w) {
      x[w] = 4 * iteration + w < sample_counts.lanes ? x[w] : (UintLanes)0;
      integrand_sums.lanes += eval_integrand(x[w]);
      word_sums.lanes += x[w];
    }
  }
  ulong2 sums = 0;
  for (uint k = 0; k < SIMD_WIDTH; ++k)
    sums += (ulong2)(integrand_sums.scalars[k], word_sums.scalars[k]);
  sums = reduce_group_sums(sums, temp_storage);
  if (LOCAL_ID == 0) partials[get_group_id(0)] = sums;
}

GROUP_KERNEL reduce_partials(global const ulong2* partials, uint count, ulong n, global float* out,
                             global float* integral, global uint* checksum) {
  local ScanTempStorage temp_storage[2];
  ulong2 sums = 0;
  for (uint i = LOCAL_ID; i < count; i += THREADS) sums += partials[i];
  sums = reduce_group_sums(sums, temp_storage);
  if (LOCAL_ID > 0) return;
  *out = *integral = (float)sums.x * 0x1p-22f / (float)n * M_PI_2_F;
  *checksum = sums.y;
}

#endif  // CLBENCH_MONTE_CARLO_CL
