// Converts RGB bytes to luminance in fixed point.
kernel void grayscale(global const uchar* x, global uchar* y) {
  const int i = get_global_id(0);
  y[i] = (77 * x[3 * i] + 150 * x[3 * i + 1] + 29 * x[3 * i + 2] + 128) >> 8;
}
