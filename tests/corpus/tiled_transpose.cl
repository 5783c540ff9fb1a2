// Transposes a matrix through tiles of 8 by 8.
kernel void tiled_transpose(global const float* x, global float* y, int width, int height) {
  local float tile[8][9];
  const int tile_column = get_local_id(0);
  const int tile_row = get_local_id(1);
  const int left = get_group_id(0) * 8;
  const int top = get_group_id(1) * 8;
  tile[tile_row][tile_column] = x[(top + tile_row) * width + left + tile_column];
  barrier(CLK_LOCAL_MEM_FENCE);
  y[(left + tile_row) * height + top + tile_column] = tile[tile_column][tile_row];
}
