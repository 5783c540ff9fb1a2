// The serial form of argmax.cl.
kernel void compute_reference(global const int* x, global int* y, int width) {
  for (int row = 0; row < 64; ++row) {
    int peak = INT_MIN;
    for (int k = width - 1; k >= 0; --k) {
      if (x[row * width + k] < peak) continue;
      peak = x[row * width + k];
      y[row] = k;
    }
  }
}
