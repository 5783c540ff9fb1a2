#include "opencl/image.hpp"

#include <algorithm>
#include <cstddef>
#include <string>
#include <utility>
#include <vector>

#include <fmt/core.h>

#include "opencl/api.hpp"
#include "opencl/context.hpp"
#include "plan/device_info.hpp"
#include "plan/execution_plan.hpp"
#include "plan/image_format.hpp"
#include "plan/outcome.hpp"
#include "plan/status.hpp"
#include "plan/steps.hpp"
#include "support/enum_names.hpp"
#include "support/text.hpp"

namespace clbench {
namespace {

cl_mem_flags get_memory_flags(Access access) {
  if (access == Access::read_write) return CL_MEM_READ_WRITE;
  return access == Access::read ? CL_MEM_READ_ONLY : CL_MEM_WRITE_ONLY;
}

cl_mem_object_type get_object_type(ImageType type) {
  switch (type) {
    case ImageType::image1d: return CL_MEM_OBJECT_IMAGE1D;
    case ImageType::image1d_buffer: return CL_MEM_OBJECT_IMAGE1D_BUFFER;
    case ImageType::image1d_array: return CL_MEM_OBJECT_IMAGE1D_ARRAY;
    case ImageType::image2d: return CL_MEM_OBJECT_IMAGE2D;
    case ImageType::image2d_array: return CL_MEM_OBJECT_IMAGE2D_ARRAY;
    case ImageType::image3d: return CL_MEM_OBJECT_IMAGE3D;
  }
  std::unreachable();
}

std::vector<ImageFormat> query_formats(const Context& context, ImageType type, Access access) {
  std::vector<cl::ImageFormat> codes;
  context.context.getSupportedImageFormats(get_memory_flags(access), get_object_type(type), &codes);
  std::vector<ImageFormat> formats;
  for (const cl::ImageFormat& code : codes) {
    if (const auto format =
            find_image_format(code.image_channel_order, code.image_channel_data_type))
      formats.push_back(*format);
  }
  return formats;
}

// Returns why the device refuses to create the image.
std::string explain_refusal(const Context& context, const BufferLayout& layout, ImageType type,
                            cl_int status) {
  const auto has_format = [&](Access access) {
    return std::ranges::contains(query_formats(context, type, access), layout.image_format);
  };
  if (has_format(layout.access)) return format_driver_error(cl::Error(status, "clCreateImage"));
  for (const Access access : {Access::read, Access::write}) {
    if (has_format(access))
      return fmt::format(R"(it has this format only with "access": "{}")", get_name(access));
  }
  return "`clbench devices` lists its formats";
}

}  // namespace

Outcome<Image> Image::create(const Context& context, const BufferLayout& layout, ImageType type,
                             const cl::Buffer& buffer) {
  cl::array<size_t, 3> region{1, 1, 1};
  std::ranges::copy(layout.image, region.begin());
  cl_image_desc description{};
  description.image_type = get_object_type(type);
  description.image_width = region[0];
  const bool is_array = type == ImageType::image1d_array || type == ImageType::image2d_array;
  if (is_array) description.image_array_size = layout.image.back();
  if (layout.image.size() > (is_array ? 2 : 1)) description.image_height = region[1];
  if (type == ImageType::image3d) description.image_depth = region[2];
  if (type == ImageType::image1d_buffer) description.buffer = buffer();
  const auto [channel_order, channel_type] = layout.image_format;
  const cl_image_format format{get_opencl_code(channel_order), get_opencl_code(channel_type)};
  cl_int status = CL_SUCCESS;
  Image image(clCreateImage(context.context(), get_memory_flags(layout.access), &format,
                            &description, nullptr, &status),
              type, region);

  std::string problem;
  if (status != CL_SUCCESS) {
    problem = explain_refusal(context, layout, type, status);
  } else if (const size_t pixel_bytes = image.getImageInfo<CL_IMAGE_ELEMENT_SIZE>();
             pixel_bytes != layout.type.get_byte_size()) {
    problem = fmt::format("it stores a pixel in {}, not as {}", format_count(pixel_bytes, "byte"),
                          layout.type.get_name());
  } else {
    return image;
  }
  return make_failure(Status::skipped, fmt::format("the device has no {} {} of {} {} for '{}': {}",
                                                   format_extent(layout.image), get_name(type),
                                                   get_name(channel_order), get_name(channel_type),
                                                   layout.name, problem));
}

std::vector<SupportedImageFormat> query_image_formats(const Context& context) {
  std::vector<SupportedImageFormat> supported;
  if (!context.device_info.images) return supported;
  for (const std::string& type_name : get_enum_names<ImageType>()) {
    const auto type = parse_enumerator<ImageType>(type_name);
    std::vector<ImageFormat> listed;
    for (const Access access : {Access::read_write, Access::read, Access::write}) {
      for (const ImageFormat format : query_formats(context, type, access)) {
        if (std::ranges::contains(listed, format)) continue;
        listed.push_back(format);
        supported.push_back({type, format.channel_order, format.channel_type, access});
      }
    }
  }
  return supported;
}

}  // namespace clbench
