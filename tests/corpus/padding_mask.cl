// Adds a bias to the quarter of the values that a mask keeps; the others become huge.
kernel void padding_mask(global const float* x, global const uchar* mask, global float* y) {
  const int i = get_global_id(0);
  y[i] = mask[i] == 0 ? x[i] + 0.5f : -1e30f;
}
