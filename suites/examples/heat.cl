// Heat spreads over a plate whose edge is held at a temperature that rises with time.
typedef float real;

kernel void diffuse(global const real* now, global real* next, int width, real rate) {
  const int i = get_global_id(1) * width + get_global_id(0);
  next[i] =
      now[i] + rate * (now[i - 1] + now[i + 1] + now[i - width] + now[i + width] - 4 * now[i]);
}

kernel void set_edge(global real* plate, int width, real temperature) {
  const int k = get_global_id(0), last = width - 1;
  plate[k] = plate[last * width + k] = temperature;
  if (k > 0 && k < last) plate[k * width] = plate[k * width + last] = temperature;
}

// The same step in a single kernel, as the reference.
kernel void reference_step(global const real* now, global real* next, int width, real rate,
                           real temperature) {
  const int x = get_global_id(0) % width, y = get_global_id(0) / width, i = y * width + x;
  if (min(x, y) == 0 || max(x, y) == width - 1) {
    next[i] = temperature;
  } else {
    const real neighbor_sum = now[i - width] + now[i - 1] + now[i + 1] + now[i + width];
    next[i] = (1 - 4 * rate) * now[i] + rate * neighbor_sum;
  }
}
