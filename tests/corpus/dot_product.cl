// The dot product of two vectors of both signs, in one work-group.
kernel void dot_product(global const float* x, global const float* w, global float* y, int n) {
  local float partial[64];
  const int lane = get_local_id(0);
  float sum = 0.0f;
  for (int k = lane; k < n; k += 64) sum += x[k] * w[k];
  partial[lane] = sum;
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int stride = 32; stride > 0; stride /= 2) {
    if (lane < stride) partial[lane] += partial[lane + stride];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  if (lane == 0) y[0] = partial[0];
}
