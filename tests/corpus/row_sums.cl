// The sum of each row, one work-item a row.
kernel void row_sums(global const float* x, global float* y, int width) {
  const int i = get_global_id(0);
  float sum = 0.0f;
  for (int k = 0; k < width; ++k) sum += x[i * width + k];
  y[i] = sum;
}
