// The serial form of bitonic_sort.cl.
kernel void compute_reference(global const int* x, global int* y) {
  for (int i = 0; i < 128; ++i) {
    int slot = i;
    for (; slot % 32 > 0 && y[slot - 1] > x[i]; --slot) y[slot] = y[slot - 1];
    y[slot] = x[i];
  }
}
