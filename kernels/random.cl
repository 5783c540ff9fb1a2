// Generates `streams` random streams; value j of stream s goes to out[s + j * streams]. The LCG
// uses skip-ahead and Philox its counter, so the work-items need no communication.
//
// Host macros:
//   OUT, OUT_WORD: the output type, and the type of its stores
//   VECTOR_LENGTH: values per vector
//   AS_FLOAT (optional): output floats in [0, 1] instead of words
//   LCG (optional): use the LCG instead of Philox
//   VECTORS_PER_THREAD (LCG): vectors of each row per work-item
//   COUNTERS (Philox): counters per lane
//   STAGING_THREADS (Philox, optional): the work-group size; selects the kernel for few streams

#ifndef CLBENCH_RANDOM_CL
#define CLBENCH_RANDOM_CL

#include "common/generators.cl"
#include "common/lanes.cl"

DECLARE_VECTOR(Outputs, OUT, OUT_WORD, VECTOR_LENGTH)

#ifdef AS_FLOAT
#define TO_OUTPUT(x) to_unit_float(x)
#else
#define TO_OUTPUT(x) (x)
#endif

#ifdef LCG
// One work-item per stream would underuse the device, so the output is divided into rows of `draws`
// values of every stream, which is a whole number of vectors. Each work-item skips ahead to
// VECTORS_PER_THREAD vectors in each of `rows` rows.
kernel void generate_lcg(global const uint* seeds, uint streams, global OUT* out, ulong n,
                         uint draws, uint rows, uint columns) {
  const size_t row_vectors = (size_t)streams * draws / VECTOR_LENGTH;
  const uint group = get_group_id(0);
  const size_t column = group % columns * get_local_size(0) + get_local_id(0);
  const size_t first = column * VECTORS_PER_THREAD, first_row = (size_t)(group / columns) * rows;
  if (first >= row_vectors) return;
  const int vector_count =
      VECTORS_PER_THREAD == 1 ? 1 : min((size_t)VECTORS_PER_THREAD, row_vectors - first);

  union {
    UintLanes lanes[VECTORS_PER_THREAD * VECTOR_LENGTH / SIMD_WIDTH];
    uint scalars[VECTORS_PER_THREAD * VECTOR_LENGTH];
  } state;
  uint s = (uint)first * VECTOR_LENGTH % streams;
  LcgJump jump = compute_lcg_jump(first_row * draws + (uint)first * VECTOR_LENGTH / streams + 1);
  for (int k = 0; k < vector_count * VECTOR_LENGTH; ++k) {
#if SIMD_WIDTH > 1
    for (; k % SIMD_WIDTH == 0 && k + SIMD_WIDTH < vector_count * VECTOR_LENGTH &&
           s + SIMD_WIDTH < streams;
         k += SIMD_WIDTH, s += SIMD_WIDTH)
      state.lanes[k / SIMD_WIDTH] = APPLY_JUMP(vload16(0, seeds + s), jump);
#endif
    state.scalars[k] = APPLY_JUMP(seeds[s], jump);
    if (++s < streams) continue;
    s = 0;
    jump = (LcgJump){jump.multiplier * compute_lcg_jump(1).multiplier,
                     APPLY_JUMP(jump.increment, compute_lcg_jump(1))};
  }

  const LcgJump next_row = compute_lcg_jump(draws);
  size_t index = first_row * row_vectors + first;
  for (uint row = 0; row < rows && index * VECTOR_LENGTH < n; ++row, index += row_vectors) {
    for (int b = 0; b < vector_count; ++b) {
      Outputs vector;
      UNROLLED for (int k = 0; k < VECTOR_LENGTH / SIMD_WIDTH; ++k) {
        UintLanes* x = &state.lanes[b * VECTOR_LENGTH / SIMD_WIDTH + k];
        vector.lanes[k] = TO_OUTPUT(*x);
        *x = APPLY_JUMP(*x, next_row);
      }
      store_Outputs(vector, out, index + b, n);
    }
  }
}
#elif defined(STAGING_THREADS)
// With few streams, direct stores would not coalesce on a GPU. In each of COUNTERS iterations, a
// work-group stages the values of `counters` counters of all streams in local memory.
kernel void generate_philox(global const uint* seeds, uint streams, global OUT* out, ulong n,
                            uint counters) {
  local union {
    OUT_WORD words[STAGING_THREADS];
    OUT scalars[4 * STAGING_THREADS];
  } staging;
  const uint local_id = get_local_id(0), counter_offset = local_id / streams,
             key = seeds[local_id % streams];
  for (uint iteration = 0; iteration < COUNTERS; ++iteration) {
    const ulong first = ((ulong)get_group_id(0) * COUNTERS + iteration) * counters;
    UintLanes words[4];
    compute_philox(first + counter_offset, (first + counter_offset) >> 32, key, words);
    UNROLLED for (uint w = 0; w < 4; ++w) {
      if (counter_offset < counters)
        staging.scalars[local_id + (3 * counter_offset + w) * streams] = TO_OUTPUT(words[w]);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    if (counter_offset < counters)
      store_Outputs((Outputs){staging.words[local_id]}, out, first * streams + local_id, n);
    barrier(CLK_LOCAL_MEM_FENCE);
  }
}
#else
// Values 4c to 4c + 3 of a stream come from the counter c, with the seed as the key. Each lane
// processes COUNTERS counters of one stream, and each work-item `vectors_per_thread` vectors of
// lanes.
kernel void generate_philox(global const uint* seeds, uint streams, global OUT* out, ulong length,
                            ulong vectors_per_thread) {
  const ulong lanes = (length + 4 * COUNTERS - 1) / (4 * COUNTERS) * streams;
  const ulong first = get_global_id(0) * vectors_per_thread * VECTOR_LENGTH,
              end = min(first + vectors_per_thread * VECTOR_LENGTH, lanes);
  ulong counter_batch = first / streams;
  uint s = first % streams;
  for (ulong lane = first; lane < end; lane += VECTOR_LENGTH) {
    union {
      UintLanes lanes[VECTOR_LENGTH / SIMD_WIDTH];
      uint scalars[VECTOR_LENGTH];
    } keys, low, high;
    ulong offsets[VECTOR_LENGTH];
    const ulong counter = counter_batch * COUNTERS, offset = 4 * counter * streams + s;
    const bool is_full_vector = SIMD_WIDTH == 1 || s + VECTOR_LENGTH <= streams;
    const uint draws = min(length - 4 * counter, (ulong)4 * COUNTERS);
    if (is_full_vector) {
      UNROLLED for (int k = 0; k < VECTOR_LENGTH; ++k) keys.scalars[k] = seeds[(size_t)s + k];
      UNROLLED for (int k = 0; k < VECTOR_LENGTH / SIMD_WIDTH; ++k) low.lanes[k] = (uint)counter,
                                                                    high.lanes[k] =
                                                                        (uint)(counter >> 32);
      s += VECTOR_LENGTH;
      if (s == streams) s = 0, ++counter_batch;
    } else {
      PARTIAL_VECTOR_LOOP for (int k = 0; k < VECTOR_LENGTH; ++k) {
        keys.scalars[k] = seeds[s];
        low.scalars[k] = counter_batch * COUNTERS;
        high.scalars[k] = counter_batch * COUNTERS >> 32;
        offsets[k] = 4 * COUNTERS * counter_batch * streams + s;
        if (++s == streams) s = 0, ++counter_batch;
      }
    }
    _Pragma("nounroll") for (uint c = 0; 4 * c < draws; ++c) {
      Outputs rows[4];
      UNROLLED for (int k = 0; k < VECTOR_LENGTH / SIMD_WIDTH; ++k) {
        UintLanes words[4];
        compute_philox(low.lanes[k] + c, high.lanes[k], keys.lanes[k], words);
        UNROLLED for (int w = 0; w < 4; ++w) rows[w].lanes[k] = TO_OUTPUT(words[w]);
      }
      UNROLLED for (uint w = 0; w < 4; ++w) {
        const ulong row_offset = (ulong)(4 * c + w) * streams;
        if (is_full_vector) {
          if (4 * c + w >= draws) continue;
#if SIMD_WIDTH > 1
          if (streams % VECTOR_LENGTH != 0) {
            vstore16(rows[w].lanes[0], 0, out + offset + row_offset);
            continue;
          }
#endif
          store_Outputs(rows[w], out + offset + row_offset, 0, VECTOR_LENGTH);
          continue;
        }
        UNROLLED for (int k = 0; k < VECTOR_LENGTH; ++k) {
          if (offsets[k] + row_offset < length * streams)
            out[offsets[k] + row_offset] = rows[w].scalars[k];
        }
      }
    }
  }
}
#endif

#endif  // CLBENCH_RANDOM_CL
