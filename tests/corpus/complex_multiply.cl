// Multiplies complex numbers that are stored as float2.
kernel void complex_multiply(global const float2* a, global const float2* b, global float2* c) {
  const int i = get_global_id(0);
  c[i] = (float2)(a[i].x * b[i].x - a[i].y * b[i].y, a[i].x * b[i].y + a[i].y * b[i].x);
}
