// The tanh form of the GELU activation.
kernel void gelu(global const float* x, global float* y) {
  const int i = get_global_id(0);
  const float value = x[i];
  y[i] = 0.5f * value * (1.0f + tanh(0.7978846f * (value + 0.044715f * value * value * value)));
}
