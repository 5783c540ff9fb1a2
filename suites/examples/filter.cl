// A 3 x 3 filter on an image. The sampler defines the values outside the image.
kernel void filter(read_only image2d_t source, sampler_t sampler, constant float* weights,
                   write_only image2d_t target) {
  const int2 coordinate = (int2)(get_global_id(0), get_global_id(1));
  float4 sum = 0;
  for (int k = 0; k < 9; ++k) {
    sum += weights[k] * read_imagef(source, sampler, coordinate + (int2)(k % 3 - 1, k / 3 - 1));
  }
  write_imagef(target, coordinate, sum);
}
