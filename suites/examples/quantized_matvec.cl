// y = W x, for a matrix of 4-bit weights. Each work-group computes one row.
//
// A row is a sequence of 18-byte blocks of 32 weights: a half scale, then 16 bytes, of which byte j
// holds weight j in its low nibble and weight j + 16 in its high one. A nibble q means (q - 8) *
// scale. As in inference runtimes, tensors are byte pointers, with offsets and strides in bytes.
//
// GROUP_SIZE: the work-group size, a power of two.

#define BLOCK_WEIGHTS 32
#define BLOCK_BYTES 18

float dot_block(global const uchar* block, global const float* x) {
  const uchar16 nibbles = vload16(0, block + 2);
  const float16 products = (convert_float16(nibbles & (uchar)15) - 8) * vload16(0, x) +
                           (convert_float16(nibbles >> (uchar)4) - 8) * vload16(1, x);
  const float8 pairs = products.lo + products.hi;
  return dot(pairs.lo + pairs.hi, (float4)1) * vload_half(0, (global const half*)block);
}

kernel void quantized_matvec(global const uchar* weights, ulong row_stride,
                             global const char* x_bytes, ulong x_offset, global char* y_bytes,
                             uint column_count) {
  local float partial_sums[GROUP_SIZE];
  const uint row = get_group_id(0);
  const uint lane = get_local_id(0);
  global const float* x = (global const float*)(x_bytes + x_offset);

  float sum = 0;
  for (uint block = lane; block < column_count / BLOCK_WEIGHTS; block += GROUP_SIZE) {
    sum += dot_block(weights + row * row_stride + block * BLOCK_BYTES, x + block * BLOCK_WEIGHTS);
  }
  partial_sums[lane] = sum;
  for (uint stride = GROUP_SIZE / 2; stride > 0; stride /= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (lane < stride) partial_sums[lane] += partial_sums[lane + stride];
  }
  if (lane == 0) ((global float*)y_bytes)[row] = partial_sums[0];
}
