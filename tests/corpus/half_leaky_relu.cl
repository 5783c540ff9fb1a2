// A leaky ReLU on half storage.
kernel void half_leaky_relu(global const half* x, global half* y) {
  const int i = get_global_id(0);
  const float value = vload_half(i, x);
  vstore_half(value > 0.0f ? value : 0.1f * value, i, y);
}
