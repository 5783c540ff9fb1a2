// C = A * B for n x n matrices. A work-group computes a TILE x TILE block of C, and each of its
// work-items ROWS rows of one column.
kernel void matmul_tiled(global const float* a, global const float* b, global float* c, int n) {
  local float a_tile[TILE][TILE];
  local float b_tile[TILE][TILE];
  const int x = get_local_id(0), y = get_local_id(1) * ROWS;
  const int column = get_global_id(0), row = get_global_id(1) * ROWS;
  float sums[ROWS] = {0};
  for (int base = 0; base < n; base += TILE) {
    for (int r = 0; r < ROWS; ++r) {
      a_tile[y + r][x] = a[(row + r) * n + base + x];
      b_tile[y + r][x] = b[(base + y + r) * n + column];
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int k = 0; k < TILE; ++k) {
      for (int r = 0; r < ROWS; ++r) sums[r] += a_tile[y + r][k] * b_tile[k][x];
    }
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  for (int r = 0; r < ROWS; ++r) c[(row + r) * n + column] = sums[r];
}
