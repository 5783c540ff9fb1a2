// Scales attention scores, and masks those above the diagonal with a large value.
kernel void causal_mask(global const float* x, global float* y, int width) {
  const int column = get_global_id(0);
  const int row = get_global_id(1);
  y[row * width + column] = column <= row ? 0.125f * x[row * width + column] : -1e9f;
}
