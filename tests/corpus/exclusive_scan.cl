// The exclusive prefix sums of 128 integers; each work-item scans a run of 8.
kernel void exclusive_scan(global const int* x, global int* y) {
  local int totals[16];
  const int lane = get_local_id(0);
  int total = 0;
  for (int k = 0; k < 8; ++k) total += x[lane * 8 + k];
  totals[lane] = total;
  barrier(CLK_LOCAL_MEM_FENCE);
  int sum = 0;
  for (int k = 0; k < lane; ++k) sum += totals[k];
  for (int k = 0; k < 8; ++k) {
    y[lane * 8 + k] = sum;
    sum += x[lane * 8 + k];
  }
}
