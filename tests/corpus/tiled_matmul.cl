// Multiplies square matrices through tiles of 4 by 4.
kernel void tiled_matmul(global const float* a, global const float* b, global float* c, int n) {
  local float a_tile[4][4];
  local float b_tile[4][4];
  const int column = get_global_id(0);
  const int row = get_global_id(1);
  const int tile_column = get_local_id(0);
  const int tile_row = get_local_id(1);
  float sum = 0.0f;
  for (int start = 0; start < n; start += 4) {
    a_tile[tile_row][tile_column] = a[row * n + start + tile_column];
    b_tile[tile_row][tile_column] = b[(start + tile_row) * n + column];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int k = 0; k < 4; ++k) sum += a_tile[tile_row][k] * b_tile[k][tile_column];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  c[row * n + column] = sum;
}
