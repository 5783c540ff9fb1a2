// Definitions that all sort kernels share. Keys are moved as unsigned integers, and compared in a
// bit-ordered encoding, whose unsigned order is the order of the keys. docs/sort.md describes the
// algorithm.
//
// Host macros:
//   KEY: the unsigned integer type of the size of the keys
//   REAL_KEY (optional): the floating-point type of the keys
//   SIGNED_KEY (optional): the keys are signed integers
//   VALUE (optional): the type of the values
//   SORT_BITS: the number of low bits that are compared
//   STABLE: 1 if there are values or SORT_BITS is less than the key size, else 0

#ifndef CLBENCH_SORT_KEYS_CL
#define CLBENCH_SORT_KEYS_CL

#include "common/group_scan.cl"
#include "common/lanes.cl"

typedef KEY Key;
#define KEY_BITS (8 * (uint)sizeof(Key))
#define TOP_BIT ((Key)1 << (KEY_BITS - 1))
#define IS_PARTIAL (SORT_BITS < KEY_BITS)

// These accept scalars and vectors. Reals are in IEEE 754's total order: -NaN, -inf, -0, +0, inf,
// NaN. If IS_PARTIAL, the encoding drops the high bits and cannot be inverted.
#if defined(REAL_KEY)
#define TO_BIT_ORDERED(key) ((key) ^ (-((key) >> (KEY_BITS - 1)) | TOP_BIT))
#define FROM_BIT_ORDERED(ordered_key) \
  ((ordered_key) ^ ((((ordered_key) >> (KEY_BITS - 1)) - 1) | TOP_BIT))
#elif defined(SIGNED_KEY)
#define TO_BIT_ORDERED(key) ((key) ^ TOP_BIT)
#define FROM_BIT_ORDERED(ordered_key) TO_BIT_ORDERED(ordered_key)
#else
#define TO_BIT_ORDERED(key) ((key) & ~(Key)0 >> (KEY_BITS - SORT_BITS))
#define FROM_BIT_ORDERED(ordered_key) (ordered_key)
#endif
INLINE Key to_bit_ordered(Key key) { return TO_BIT_ORDERED(key); }
INLINE Key from_bit_ordered(Key ordered_key) { return FROM_BIT_ORDERED(ordered_key); }

// Finds the minimum and maximum bit-ordered key, in a single work-item.
INLINE void find_key_range(global const Key* keys, uint count, Key* lowest, Key* highest) {
  Key low = ~(Key)0, high = 0;
  for (size_t i = 0; i < count; ++i) {
    const Key ordered_key = to_bit_ordered(keys[i]);
    low = ordered_key < low ? ordered_key : low;
    high = ordered_key > high ? ordered_key : high;
  }
  *lowest = low;
  *highest = high;
}

INLINE uint get_bit_width(Key x) { return KEY_BITS - (uint)clz(x); }

#define RADIX_DIGITS 256
// Whether local_id + k * threads < count, in a form that needs no register for each k.
#define IS_VALID_ITEM(threads, local_id, k, count) \
  ((int)((count) - (local_id)) > (int)((k) * (threads)))
#define FOR_EACH_DIGIT(d) for (uint d = LOCAL_ID; d < RADIX_DIGITS; d += THREADS)
INLINE uint extract_digit(Key key, uint shift) {
  return (uint)(to_bit_ordered(key) >> shift) % RADIX_DIGITS;
}

#ifdef VALUE
#define HAS_VALUES
#define WITH_VALUES(code) code
#define VALUE_PARAMETERS \
  , global const Value *values, global Value *alternate_values, global Value *sorted_values
#define SELECT_VALUES(source) (global Value*)SELECT_BUFFER(source, values)
#else
#define WITH_VALUES(code)
#define VALUE_PARAMETERS
#define SELECT_VALUES(source) 0
#define VALUE uint
#endif
typedef VALUE Value;

// Corresponding positions in a key array and its value array.
typedef struct {
  global Key* keys;
  global Value* values;
} KeyValuePointers;

INLINE KeyValuePointers advance_pointers(KeyValuePointers pointers, size_t count) {
  pointers.keys += count;
  WITH_VALUES(pointers.values += count;)
  return pointers;
}

INLINE void move_element(KeyValuePointers source, uint source_index, KeyValuePointers destination,
                         uint destination_index) {
  destination.keys[destination_index] = source.keys[source_index];
  WITH_VALUES(destination.values[destination_index] = source.values[source_index];)
}

// Every kernel receives all three buffers, because the buffer that holds a segment depends on the
// data.
enum BufferSelector { INPUT, ALTERNATE, OUTPUT };
#define BUFFER_PARAMETERS \
  global const Key *keys, global Key *alternate_keys, global Key *sorted_keys VALUE_PARAMETERS
#define SELECT_BUFFER(source, name) \
  ((source) == INPUT ? name : (source) == ALTERNATE ? alternate_##name : sorted_##name)
#define GET_POINTERS(source) \
  ((KeyValuePointers){(global Key*)SELECT_BUFFER(source, keys), SELECT_VALUES(source)})

// A range of keys in the buffer `source`. In the work queue, it has at most MAX_SMALL_SEGMENT keys,
// and sorting within the range completes it.
typedef struct {
  uint begin, count, source;
} SmallSegment;

#define MAX_LEVELS 10
typedef struct {
  uint small_segments;
  uint precounted_segments;  // level-1 segments whose histograms are already known
  uint segments[MAX_LEVELS];
  uint chunks[MAX_LEVELS];
} WorkQueueCounters;

#endif  // CLBENCH_SORT_KEYS_CL
