// The Euclidean norm of each row of 64 doubles.
kernel void double_norm(global const double* x, global double* y) {
  local double partial[64];
  const int lane = get_local_id(0);
  const int i = get_global_id(0);
  partial[lane] = x[i] * x[i];
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int stride = 32; stride > 0; stride /= 2) {
    if (lane < stride) partial[lane] += partial[lane + stride];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  if (lane == 0) y[get_group_id(0)] = sqrt(partial[0]);
}
