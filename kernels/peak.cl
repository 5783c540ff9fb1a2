// Microbenchmarks of memory bandwidth, FLOP/s and launch latency. Each work-item processes
// `vectors_per_thread` vectors.
//
// Host macros:
//   IN, IN_WORD: the element type, and the type of its loads and stores
//   VECTOR_LENGTH: elements per vector
//   CHAINS, ITERATIONS (for flops): the number and length of the fma dependency chains
//   MULTIPLY_ADD (for flops): fma, or mad on a device that emulates fma
//   THREADS, and uint as ACCUMULATOR, for common/group_scan.cl

#ifndef CLBENCH_PEAK_CL
#define CLBENCH_PEAK_CL

#include "common/group_scan.cl"
#include "common/lanes.cl"

DECLARE_VECTOR(Elements, IN, IN_WORD, VECTOR_LENGTH)
typedef LANES(IN) Lanes;

#define FOR_EACH_VECTOR(i)                                          \
  for (size_t i = get_global_id(0) * vectors_per_thread,            \
              end = i + (SIMD_WIDTH == 1 ? 1 : vectors_per_thread); \
       i < end && i * VECTOR_LENGTH < n; ++i)
#define FOR_EACH_LANE_GROUP(k) UNROLLED for (int k = 0; k < VECTOR_LENGTH / SIMD_WIDTH; ++k)

kernel void copy(global const IN* restrict a, global IN* restrict out, ulong n,
                 ulong vectors_per_thread) {
  FOR_EACH_VECTOR (i) store_Elements(load_Elements(a, i, n, 0), out, i, n);
}

// Writes hashed indexes, which memory compression cannot shrink.
kernel void write(global IN* out, ulong n, ulong vectors_per_thread) {
  union {
    LANES(uint) lanes[VECTOR_LENGTH / SIMD_WIDTH];
    uint scalars[VECTOR_LENGTH];
  } lane_offsets;
  UNROLLED for (uint k = 0; k < VECTOR_LENGTH; ++k) lane_offsets.scalars[k] = k * 2654435761u;
  FOR_EACH_VECTOR (i) {
    Elements vector;
    FOR_EACH_LANE_GROUP (k)
      vector.lanes[k] =
          CONVERT(IN, (lane_offsets.lanes[k] + (uint)i * VECTOR_LENGTH * 2654435761u) >> 8);
    store_Elements(vector, out, i, n);
  }
}

// Each work-group reads THREADS * `vectors_per_thread` vectors, and writes their sum as 32-bit
// words to `sums`.
GROUP_KERNEL read(global const IN* a, global uint* sums, ulong n, ulong vectors_per_thread) {
  local ScanTempStorage temp_storage;
  union {
    Elements vector;
    LANES(uint) lanes[sizeof(Elements) / 4 / SIMD_WIDTH];
  } loaded[4];
  union {
    LANES(uint) lanes;
    uint scalars[SIMD_WIDTH];
  } sum = {0};
  const size_t first = get_group_id(0) * THREADS * vectors_per_thread + LOCAL_ID;
  for (size_t offset = 0; offset < vectors_per_thread; offset += 4) {
    UNROLLED for (int u = 0; u < 4; ++u) loaded[u].vector =
        load_Elements(a, first + (offset + u) * THREADS, n, 0);
    UNROLLED for (int u = 0; u < 4; ++u) {
      UNROLLED for (int k = 0; k < sizeof(Elements) / 4 / SIMD_WIDTH; ++k) sum.lanes +=
          loaded[u].lanes[k];
    }
  }
  uint thread_sum = 0, total;
  for (int k = 0; k < SIMD_WIDTH; ++k) thread_sum += sum.scalars[k];
  group_exclusive_scan(thread_sum, &temp_storage, &total);
  if (LOCAL_ID == 0) sums[get_group_id(0)] = total;
}

// Doubling is exact, so the result is the same whether or not the compiler fuses the two steps.
kernel void triad(global const IN* restrict a, global const IN* restrict b, global IN* restrict out,
                  ulong n, ulong vectors_per_thread) {
  FOR_EACH_VECTOR (i) {
    Elements x = load_Elements(a, i, n, 0), y = load_Elements(b, i, n, 0);
    FOR_EACH_LANE_GROUP (k) x.lanes[k] += (IN)2 * y.lanes[k];
    store_Elements(x, out, i, n);
  }
}

#ifdef CHAINS
// Runs CHAINS independent chains of ITERATIONS multiply-adds per element. The output depends
// on every one of them.
kernel void flops(global const IN* restrict a, global IN* restrict out, ulong n,
                  ulong vectors_per_thread, IN factor) {
  FOR_EACH_VECTOR (i) {
    Elements vector = load_Elements(a, i, n, 0);
    const Lanes multiplier = factor;
    FOR_EACH_LANE_GROUP (k) {
      Lanes x[CHAINS];
      UNROLLED for (int c = 0; c < CHAINS; ++c) x[c] = c;
      const Lanes addend = vector.lanes[k];
      _Pragma("unroll 16") for (int iteration = 0; iteration < ITERATIONS; ++iteration) {
        UNROLLED for (int c = 0; c < CHAINS; ++c) x[c] = MULTIPLY_ADD(x[c], multiplier, addend);
      }
      UNROLLED for (int c = 1; c < CHAINS; ++c) x[0] += x[c];
      vector.lanes[k] = x[0];
    }
    store_Elements(vector, out, i, n);
  }
}
#endif

kernel void launch(global uint* launches) { ++*launches; }

#endif  // CLBENCH_PEAK_CL
