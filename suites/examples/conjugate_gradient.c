// Solves the system of conjugate_gradient.cl directly, by the Thomas algorithm in double precision.
#include <stdlib.h>

void solve(double diagonal, const float* b, float* x, size_t n) {
  double* factors = malloc(n * sizeof *factors);
  double* values = malloc(n * sizeof *values);
  if (!factors || !values) abort();
  for (size_t i = 0; i < n; ++i) {
    factors[i] = 1 / (diagonal - (i > 0 ? factors[i - 1] : 0));
    values[i] = (b[i] + (i > 0 ? values[i - 1] : 0)) * factors[i];
  }
  double next = 0;
  for (size_t i = n; i-- > 0;) {
    next = values[i] + factors[i] * next;
    x[i] = (float)next;
  }
  free(factors);
  free(values);
}
