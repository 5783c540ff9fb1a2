// A compensated sum of each row of positive values.
kernel void kahan_sum(global const float* x, global float* y, int width) {
  const int i = get_global_id(0);
  float sum = 0.0f;
  float error = 0.0f;
  for (int k = 0; k < width; ++k) {
    const float term = x[i * width + k] - error;
    const float next = sum + term;
    error = next - sum - term;
    sum = next;
  }
  y[i] = sum;
}
