// Sorts each block of 32 integers.
kernel void bitonic_sort(global const int* x, global int* y) {
  local int keys[32];
  const int lane = get_local_id(0);
  const int i = get_global_id(0);
  keys[lane] = x[i];
  for (int size = 2; size <= 32; size *= 2) {
    for (int stride = size / 2; stride > 0; stride /= 2) {
      barrier(CLK_LOCAL_MEM_FENCE);
      const int own = keys[lane];
      const int other = keys[lane ^ stride];
      barrier(CLK_LOCAL_MEM_FENCE);
      const bool keeps_minimum = ((lane & size) == 0) == ((lane & stride) == 0);
      keys[lane] = keeps_minimum ? min(own, other) : max(own, other);
    }
  }
  y[i] = keys[lane];
}
