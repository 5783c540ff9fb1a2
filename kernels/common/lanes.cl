// SIMD lanes and vectorized loads and stores, so that one source serves a CPU, where a work-item
// computes on 16 lanes, and a GPU, where each work-item is one lane.
//
// Host macros:
//   SIMD_WIDTH: 16 for the CPU form of the kernels, 1 for the GPU form
//   STREAMING (optional): 1 if the output exceeds the CPU's caches
//   INLINE, UNROLLED (optional): replace the defaults below, for drivers that fail on them

#ifndef CLBENCH_COMMON_LANES_CL
#define CLBENCH_COMMON_LANES_CL

#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif
#ifdef __clang__
#pragma clang diagnostic ignored "-Weverything"
#endif

#ifndef INLINE
#define INLINE static inline __attribute__((always_inline))
#endif
#define CONCAT_(a, b) a##b
#define CONCAT(a, b) CONCAT_(a, b)
// OpenCL C 1.2 has no _Static_assert. A false `condition` fails the build with `name` in the log.
#define STATIC_ASSERT(condition, name) typedef char name[(condition) ? 1 : -1]
#ifndef UNROLLED
#define UNROLLED _Pragma("unroll")
#endif

// LANES(type) is SIMD_WIDTH values of `type`. ANY(condition) is true if `condition` is true in at
// least one lane.
#if SIMD_WIDTH == 1
#define LANES(type) type
#define ANY(condition) (condition)
#else
#define LANES(type) CONCAT(type, SIMD_WIDTH)
#define ANY(condition) test_any_lane(convert_char16(condition))
INLINE bool test_any_lane(char16 condition) {
  return (as_ulong2(condition).x | as_ulong2(condition).y) != 0;
}
#endif

// A kernel with a required work-group size, which makes the compiler limit its register use to what
// a work-group of that size can have.
#define SIZED_KERNEL(size) kernel __attribute__((reqd_work_group_size(size, 1, 1))) void

#define CONVERT(type, x) CONCAT(convert_, LANES(type))(x)
#define AS(type, x) CONCAT(as_, LANES(type))(x)

// With STREAMING, STORE is a non-temporal store: it bypasses the caches, and does not read the
// cache line first.
#define STORE(value, destination) (*(destination) = (value))
#define PREFETCH(address)
#if defined(__has_builtin) && SIMD_WIDTH > 1
#if __has_builtin(__builtin_nontemporal_store) && STREAMING
#undef STORE
#define STORE(value, destination) __builtin_nontemporal_store(value, destination)
#endif
#if __has_builtin(__builtin_prefetch) && (defined(__x86_64__) || defined(__aarch64__))
#undef PREFETCH
#define PREFETCH(address) __builtin_prefetch((const void*)(size_t)(address), 0, 2)
#endif
#endif

// Declares the union `Name` of `count` scalars, which load_Name and store_Name transfer as `word`s.
// Both take the `index` of a vector and the `size` of the array in scalars. In a partial last
// vector, load_Name returns `oob_default` for scalars past the end, and store_Name skips them.
#define DECLARE_VECTOR(Name, scalar, word, count)                                               \
  typedef union {                                                                               \
    word words[(count) * sizeof(scalar) / sizeof(word)];                                        \
    scalar scalars[count];                                                                      \
    LANES(scalar) lanes[(count) / SIMD_WIDTH];                                                  \
  } Name;                                                                                       \
  INLINE Name load_##Name(global const scalar* source, size_t index, ulong size,                \
                          scalar oob_default) {                                                 \
    Name vector;                                                                                \
    const size_t first = index * (count);                                                       \
    if (first + (count) <= size) {                                                              \
      UNROLLED for (int k = 0; k < sizeof(Name) / sizeof(word); ++k) {                          \
        vector.words[k] = ((global const word*)(source + first))[k];                            \
      }                                                                                         \
    } else {                                                                                    \
      Name partial;                                                                             \
      PARTIAL_VECTOR_LOOP for (int k = 0; k < (count); ++k) {                                   \
        partial.scalars[k] = first + k < size ? source[first + k] : oob_default;                \
      }                                                                                         \
      UNROLLED for (int k = 0; k < sizeof(Name) / sizeof(word); ++k) {                          \
        vector.words[k] = partial.words[k];                                                     \
      }                                                                                         \
    }                                                                                           \
    return vector;                                                                              \
  }                                                                                             \
  INLINE void store_##Name(Name vector, global scalar* destination, size_t index, ulong size) { \
    const size_t first = index * (count);                                                       \
    if (first + (count) <= size) {                                                              \
      UNROLLED for (int k = 0; k < sizeof(Name) / sizeof(word); ++k) {                          \
        STORE(vector.words[k], (global word*)(destination + first) + k);                        \
      }                                                                                         \
    } else {                                                                                    \
      Name partial;                                                                             \
      UNROLLED for (int k = 0; k < sizeof(Name) / sizeof(word); ++k) {                          \
        partial.words[k] = vector.words[k];                                                     \
      }                                                                                         \
      PARTIAL_VECTOR_LOOP for (int k = 0; k < (count); ++k) {                                   \
        if (first + k < size) destination[first + k] = partial.scalars[k];                      \
      }                                                                                         \
    }                                                                                           \
  }

// A GPU keeps an array in registers only if every index is a constant.
#if SIMD_WIDTH == 1
#define PARTIAL_VECTOR_LOOP UNROLLED
#define NO_UNROLL_ON_GPU _Pragma("nounroll")
#else
#define PARTIAL_VECTOR_LOOP _Pragma("nounroll")
#define NO_UNROLL_ON_GPU
#endif

#endif  // CLBENCH_COMMON_LANES_CL
