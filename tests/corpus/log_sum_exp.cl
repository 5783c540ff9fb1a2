// log(sum(exp(x))) of each row, without overflow.
kernel void log_sum_exp(global const float* x, global float* y, int width) {
  const int i = get_global_id(0);
  float peak = -INFINITY;
  for (int k = 0; k < width; ++k) peak = fmax(peak, x[i * width + k]);
  float sum = 0.0f;
  for (int k = 0; k < width; ++k) sum += exp(x[i * width + k] - peak);
  y[i] = peak + log(sum);
}
