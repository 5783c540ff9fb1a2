// The softmax of each row of 64 values.
kernel void softmax(global const float* x, global float* y) {
  local float partial[64];
  const int lane = get_local_id(0);
  const int i = get_global_id(0);
  partial[lane] = x[i];
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int stride = 32; stride > 0; stride /= 2) {
    if (lane < stride) partial[lane] = fmax(partial[lane], partial[lane + stride]);
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  const float weight = exp(x[i] - partial[0]);
  barrier(CLK_LOCAL_MEM_FENCE);
  partial[lane] = weight;
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int stride = 32; stride > 0; stride /= 2) {
    if (lane < stride) partial[lane] += partial[lane + stride];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  y[i] = weight / partial[0];
}
