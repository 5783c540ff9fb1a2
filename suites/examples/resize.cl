// Bilinear resizing. The centers of the corner pixels lie half a pixel inside the image.

kernel void resize(read_only image2d_t source, sampler_t sampler, write_only image2d_t target) {
  const int2 pixel = (int2)(get_global_id(0), get_global_id(1));
  const float2 position = (convert_float2(pixel) + 0.5f) / convert_float2(get_image_dim(target));
  write_imagef(target, pixel, read_imagef(source, sampler, position));
}

float4 read_clamped(read_only image2d_t image, int2 pixel) {
  return read_imagef(image, clamp(pixel, (int2)(0), get_image_dim(image) - 1));
}

kernel void resize_without_sampler(read_only image2d_t source, write_only image2d_t target) {
  const int2 pixel = (int2)(get_global_id(0), get_global_id(1));
  const float2 scale =
      convert_float2(get_image_dim(source)) / convert_float2(get_image_dim(target));
  const float2 position = (convert_float2(pixel) + 0.5f) * scale - 0.5f;
  const int2 corner = convert_int2(floor(position));
  const float2 weight = position - floor(position);
  const float4 top =
      mix(read_clamped(source, corner), read_clamped(source, corner + (int2)(1, 0)), weight.x);
  const float4 bottom = mix(read_clamped(source, corner + (int2)(0, 1)),
                            read_clamped(source, corner + (int2)(1, 1)), weight.x);
  write_imagef(target, pixel, mix(top, bottom, weight.y));
}
