// The index of the first maximum of each row.
kernel void argmax(global const int* x, global int* y, int width) {
  const int i = get_global_id(0);
  int best = 0;
  for (int k = 1; k < width; ++k) {
    if (x[i * width + k] > x[i * width + best]) best = k;
  }
  y[i] = best;
}
