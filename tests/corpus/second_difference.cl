// A three-point stencil that repeats the values at both ends.
kernel void second_difference(global const float* x, global float* y, int n) {
  const int i = get_global_id(0);
  y[i] = x[max(i - 1, 0)] - 2.0f * x[i] + x[min(i + 1, n - 1)];
}
