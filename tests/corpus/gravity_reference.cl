// The serial form of gravity.cl.
kernel void compute_reference(global const float3* x, global float3* y, int n) {
  for (int i = 0; i < n; ++i) {
    double3 sum = 0;
    for (int k = 0; k < n; ++k) {
      const double3 offset = convert_double3(x[k]) - convert_double3(x[i]);
      sum += offset / pow(dot(offset, offset) + 0.01, 1.5);
    }
    y[i] = convert_float3(sum);
  }
}
