// A damped oscillation with a large phase.
kernel void sine_wave(global const float* x, global float* y) {
  const int i = get_global_id(0);
  y[i] = exp(-0.5f * x[i]) * sin(1000.0f * x[i] + 0.25f);
}
