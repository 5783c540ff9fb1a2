// Creates images, and lists the formats that a device has for them.
#pragma once

#include <cstddef>
#include <vector>

#include "opencl/api.hpp"
#include "opencl/context.hpp"
#include "plan/device_info.hpp"
#include "plan/execution_plan.hpp"
#include "plan/image_format.hpp"
#include "plan/outcome.hpp"

namespace clbench {

// An image of any type.
class Image : public cl::Image {
 public:
  // `buffer` becomes the memory of an ImageType::image1d_buffer. Fails with `skipped` if the device
  // lacks the format or the size.
  static Outcome<Image> create(const Context& context, const BufferLayout& layout, ImageType type,
                               const cl::Buffer& buffer);

  // The origin and the region of a copy of all pixels.
  static constexpr cl::array<size_t, 3> origin{};
  [[nodiscard]] const cl::array<size_t, 3>& get_region() const { return region_; }
  [[nodiscard]] bool has_own_memory() const { return type_ != ImageType::image1d_buffer; }

 private:
  Image(cl_mem handle, ImageType type, cl::array<size_t, 3> region)
      : cl::Image(handle), type_(type), region_(region) {}

  ImageType type_;
  cl::array<size_t, 3> region_;
};

// Omits the formats of extensions. May throw a cl::Error.
std::vector<SupportedImageFormat> query_image_formats(const Context& context);

}  // namespace clbench
