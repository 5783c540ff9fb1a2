// The kernels that clbench runs around a case: filling buffers, checksums, flushing caches, and
// fixed work. They use no 64-bit integers, which the embedded profile may lack, so the size of a
// buffer is passed as `block_count` blocks of BLOCK_BYTES plus `remainder` bytes.
//
// Macros from the host:
//   WORDS_PER_ITEM   the 16-byte words that one work-item fills or reads
//   WORK_GROUP_SIZE  the local size of every launch of `checksum`
//   BLOCK_BYTES      a multiple of 64

// Repeats the 8 bytes of `pattern` over `buffer`. Work-item 0 also writes the bytes after the last
// whole word.
kernel void fill(global uchar* buffer, uint block_count, uint remainder, uint2 pattern) {
  const size_t byte_count = (size_t)block_count * BLOCK_BYTES + remainder;
  const size_t word_count = byte_count / 16;
  const size_t begin = get_global_id(0) * WORDS_PER_ITEM;
  const size_t end = begin + WORDS_PER_ITEM < word_count ? begin + WORDS_PER_ITEM : word_count;
  for (size_t i = begin; i < end; ++i) ((global uint4*)buffer)[i] = pattern.xyxy;
  if (begin > 0) return;
  for (size_t i = word_count * 16; i < byte_count; ++i)
    buffer[i] = (i % 8 < 4 ? pattern.x : pattern.y) >> i % 4 * 8;
}

// A bijection of a uint, or of each component, in which every input bit affects every output bit.
#define SCRAMBLE(x) (x = (x ^ x >> 16) * 0x85EBCA6Bu, x = (x ^ x >> 13) * 0xC2B2AE35u, x ^= x >> 16)

// Work-group g writes a hash of block g of `buffer` to hashes[g]; the last group takes the
// `remainder`. The hash depends on the position of each value, so it changes with their order.
kernel void checksum(global const uchar* buffer, uint block_count, uint remainder,
                     global uint* hashes) {
  local uint item_hashes[WORK_GROUP_SIZE];
  global const uchar* block = buffer + get_group_id(0) * BLOCK_BYTES;
  const uint byte_count = get_group_id(0) < block_count ? BLOCK_BYTES : remainder;
  uint16 sums = 0;
  for (uint i = get_local_id(0); i < byte_count / 64; i += WORK_GROUP_SIZE) {
    uint16 values = ((global const uint16*)block)[i] + i * 0x9E3779B9u;
    SCRAMBLE(values);
    sums += values;
  }
  uint lane_sums[16];
  vstore16(sums, 0, lane_sums);
  uint hash = 0;
  for (uint lane = 0; lane < 16; ++lane) {
    hash += lane_sums[lane];
    SCRAMBLE(hash);
  }
  for (uint i = byte_count / 64 * 64 + get_local_id(0); i < byte_count; i += WORK_GROUP_SIZE) {
    hash += block[i] + (i << 8);
    SCRAMBLE(hash);
  }
  item_hashes[get_local_id(0)] = hash;
  barrier(CLK_LOCAL_MEM_FENCE);
  if (get_local_id(0) == 0) {
    uint total = 0;
    for (uint item = 0; item < WORK_GROUP_SIZE; ++item) total += item_hashes[item];
    hashes[get_group_id(0)] = total;
  }
}

// Reads every cache line of `words`, which evicts all other data from the caches. The store to
// `sink` never happens, but keeps the compiler from removing the loads.
kernel void flush_caches(global const uint4* words, global uint* sink) {
  const size_t begin = get_global_id(0) * WORDS_PER_ITEM;
  uint4 total = 0;
  for (size_t i = 0; i < WORDS_PER_ITEM; i += (WORDS_PER_ITEM > 1 ? 4 : 1))
    total += words[begin + i];
  if (total.x + total.y + total.z + total.w == 1) *sink = 1;
}

// Runs for a time proportional to `iteration_count`.
kernel void spin(uint iteration_count, global uint* sink) {
  uint state = get_global_id(0) + iteration_count;
  for (uint i = 0; i < iteration_count; ++i) state = (state ^ state >> 7) * 2654435761u + 1;
  if (state == 1) *sink = 1;
}
