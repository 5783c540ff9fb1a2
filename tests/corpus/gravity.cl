// The softened gravitational acceleration of each body.
kernel void gravity(global const float3* x, global float3* y, int n) {
  const int i = get_global_id(0);
  float3 sum = 0.0f;
  for (int k = 0; k < n; ++k) {
    const float3 offset = x[k] - x[i];
    const float inverse = rsqrt(dot(offset, offset) + 0.01f);
    sum += offset * inverse * inverse * inverse;
  }
  y[i] = sum;
}
