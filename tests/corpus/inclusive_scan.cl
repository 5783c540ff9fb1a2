// The inclusive prefix sums of each block of 64 floats, by doubling.
kernel void inclusive_scan(global const float* x, global float* y) {
  local float sums[64];
  const int lane = get_local_id(0);
  const int i = get_global_id(0);
  sums[lane] = x[i];
  for (int distance = 1; distance < 64; distance *= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    const float addend = lane >= distance ? sums[lane - distance] : 0.0f;
    barrier(CLK_LOCAL_MEM_FENCE);
    sums[lane] += addend;
  }
  y[i] = sums[lane];
}
