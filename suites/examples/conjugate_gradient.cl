// The steps of the conjugate gradient method for A x = b, where A is tridiagonal: DIAGONAL on its
// diagonal, and -1 beside it.

#define GROUP_SIZE 64

kernel void multiply(global const float* in, global float* out) {
  const size_t i = get_global_id(0);
  const float left = i > 0 ? in[i - 1] : 0;
  const float right = i + 1 < get_global_size(0) ? in[i + 1] : 0;
  out[i] = DIAGONAL * in[i] - left - right;
}

// Runs as one work-group.
__attribute__((reqd_work_group_size(GROUP_SIZE, 1, 1))) kernel void dot_product(
    global const float* a, global const float* b, uint n, global float* result) {
  local float partial_sums[GROUP_SIZE];
  float sum = 0;
  for (uint i = get_local_id(0); i < n; i += GROUP_SIZE) sum += a[i] * b[i];
  partial_sums[get_local_id(0)] = sum;
  barrier(CLK_LOCAL_MEM_FENCE);
  if (get_local_id(0) != 0) return;
  for (uint i = 1; i < GROUP_SIZE; ++i) sum += partial_sums[i];
  *result = sum;
}

kernel void take_step(float alpha, global const float* p, global const float* q, global float* x,
                      global float* r) {
  const size_t i = get_global_id(0);
  x[i] += alpha * p[i];
  r[i] -= alpha * q[i];
}

kernel void update_direction(float beta, global const float* r, global float* p) {
  const size_t i = get_global_id(0);
  p[i] = r[i] + beta * p[i];
}
