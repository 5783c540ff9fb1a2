// A convolution with five taps, from a tile with a halo.
kernel void tiled_convolution(global const float* x, global const float* taps, global float* y) {
  local float tile[36];
  const int lane = get_local_id(0);
  const int i = get_global_id(0);
  tile[lane] = x[i];
  if (lane < 4) tile[lane + 32] = x[i + 32];
  barrier(CLK_LOCAL_MEM_FENCE);
  float sum = 0.0f;
  for (int k = 0; k < 5; ++k) sum += taps[k] * tile[lane + k];
  y[i] = sum;
}
