// Counts the values from low to high, and sums them, with global atomics.
kernel void count_in_range(global const int* x, global int* y, int low, int high) {
  const int value = x[get_global_id(0)];
  if (value < low || value > high) return;
  atomic_inc(&y[0]);
  atomic_add(&y[1], value);
}
