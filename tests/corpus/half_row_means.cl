// The mean of each row of halves, accumulated in float.
kernel void half_row_means(global const half* x, global half* y, int width) {
  const int i = get_global_id(0);
  float sum = 0.0f;
  for (int k = 0; k < width; ++k) sum += vload_half(i * width + k, x);
  vstore_half(sum / width, i, y);
}
