// A cubic with roots in the range of its inputs, by Horner's rule.
kernel void polynomial(global const float* x, global float* y) {
  const int i = get_global_id(0);
  y[i] = ((2.0f * x[i] - 3.0f) * x[i] - 1.5f) * x[i] + 0.75f;
}
