// A five-point stencil that keeps the boundary.
kernel void jacobi_step(global const float* x, global float* y, int width, int height) {
  const int column = get_global_id(0);
  const int row = get_global_id(1);
  const int i = row * width + column;
  const bool is_inner = column > 0 && column < width - 1 && row > 0 && row < height - 1;
  y[i] = is_inner ? 0.25f * (x[i - 1] + x[i + 1] + x[i - width] + x[i + width]) : x[i];
}
