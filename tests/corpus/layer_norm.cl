// Normalizes each row to mean 0 and variance 1.
kernel void layer_norm(global const float* x, global float* y, int width) {
  const int i = get_global_id(0);
  float mean = 0.0f;
  for (int k = 0; k < width; ++k) mean += x[i * width + k] / width;
  float variance = 0.0f;
  for (int k = 0; k < width; ++k) variance += pown(x[i * width + k] - mean, 2) / width;
  for (int k = 0; k < width; ++k)
    y[i * width + k] = (x[i * width + k] - mean) * rsqrt(variance + 0.01f);
}
