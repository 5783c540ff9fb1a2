#include <algorithm>
#include <cstdint>
#include <iterator>
#include <map>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include <fmt/core.h>
#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "cli/command.hpp"
#include "cli/console.hpp"
#include "cli/device_choice.hpp"
#include "cli/exit_code.hpp"
#include "cli/output.hpp"
#include "plan/device_info.hpp"
#include "plan/execution_plan.hpp"
#include "plan/image_format.hpp"
#include "plan/outcome.hpp"
#include "plan/steps.hpp"
#include "report/formats.hpp"
#include "report/report_model.hpp"
#include "results/result_json.hpp"  // IWYU pragma: keep (to_json of DeviceInfo)
#include "support/enum_names.hpp"
#include "support/json_text.hpp"
#include "support/text.hpp"
#include "worker/supervisor.hpp"

namespace clbench {
namespace {

using SupportedImageFormats = std::vector<SupportedImageFormat>;

std::string format_sub_groups(const DeviceInfo& device) {
  std::string text = device.has_sub_groups() ? "yes" : "no";
  if (!device.sub_group_sizes.empty())
    text += fmt::format("; sizes {}", fmt::join(device.sub_group_sizes, ", "));
  if (device.max_sub_group_count > 0)
    text += fmt::format("; up to {} in a work-group", device.max_sub_group_count);
  return text;
}

// Returns the keys of `texts`, joined, for each distinct text.
template <NamedEnum Key>
std::vector<std::pair<std::string, std::string>> group_keys_by_text(
    const std::map<Key, std::string>& texts) {
  std::vector<std::pair<std::string, std::string>> groups;
  for (const auto& [key, text] : texts) {
    const auto group =
        std::ranges::find(groups, text, &std::pair<std::string, std::string>::second);
    if (group == groups.end()) {
      groups.emplace_back(get_name(key), text);
    } else {
      group->first += ", " + get_name(key);
    }
  }
  return groups;
}

// Returns one row for each group of image types with equal formats. Its detail has one line for
// each group of channel orders with equal channel types.
std::vector<Row> make_image_format_rows(SupportedImageFormats formats) {
  std::ranges::sort(formats, {}, &SupportedImageFormat::channel_type);
  std::map<ImageType, std::map<ChannelOrder, std::string>> channel_types;
  for (const SupportedImageFormat& format : formats) {
    std::string& text = channel_types[format.image_type][format.channel_order];
    text += " " + get_name(format.channel_type);
    if (format.access != Access::read_write) text += fmt::format("({})", get_name(format.access));
  }
  std::map<ImageType, std::string> details;
  for (const auto& [image_type, texts] : channel_types) {
    StringList lines;
    for (const auto& [orders, text] : group_keys_by_text(texts))
      lines.push_back(orders + ":" + text);
    details[image_type] = join(lines, "\n");
  }
  const auto groups = group_keys_by_text(details);
  const bool is_common = groups.size() == 1 && details.size() == get_enum_names<ImageType>().size();
  std::vector<Row> rows;
  for (const auto& [image_types, detail] : groups)
    rows.push_back({.cells = {"image formats", is_common ? "of every image type" : image_types},
                    .detail = detail});
  return rows;
}

// These are not in the object of the device, which equals the one in a result.
JsonValue write_capabilities(const DeviceInfo& device,
                             const Outcome<SupportedImageFormats>& formats) {
  JsonValue json{{"device", device.index}, {"sub_groups", device.has_sub_groups()}};
  if (!formats) return json;
  JsonValue& formats_by_type = json["image_formats"] = JsonValue::object();
  for (const SupportedImageFormat& format : *formats) {
    formats_by_type[get_name(format.image_type)].push_back(
        {{"channel_order", get_name(format.channel_order)},
         {"channel_type", get_name(format.channel_type)},
         {"access", get_name(format.access)}});
  }
  return json;
}

Table make_device_table(const DeviceInfo& device, const Outcome<SupportedImageFormats>& formats) {
  const auto format_size = [](uint64_t count) { return format_bytes(double(count)); };
  const auto format_boolean = [](bool is_supported) { return is_supported ? "yes" : "no"; };
  Table table{
      format_device_heading(device),
      std::vector<Column>(2),
      {{{"class", get_name(device.type)}},
       {{"driver", fmt::format("{}, {}", device.driver, truncate_text(device.version, 50))}},
       {{"compute units", fmt::format("{} at {} MHz", device.compute_units, device.clock_mhz)}},
       {{"memory",
         fmt::format("{}; largest allocation {}; local {}", format_size(device.memory_bytes),
                     format_size(device.max_allocation_bytes),
                     format_size(device.local_memory_bytes))}},
       {{"largest work-group", fmt::format("{}; work-item sizes {}", device.max_work_group_size,
                                           format_extent(device.max_work_item_sizes))}},
       {{"features", fmt::format("fp64 {}, fp16 {}, images {}", format_boolean(device.fp64),
                                 format_boolean(device.fp16), format_boolean(device.images))}},
       {{"sub-groups", format_sub_groups(device)}},
       {{"non-uniform groups", format_boolean(device.has_non_uniform_work_groups)}},
       {{"sub-buffer alignment", format_count(device.base_alignment_bytes, "byte")}}}};
  if (formats) {
    std::ranges::copy(make_image_format_rows(*formats), std::back_inserter(table.rows));
  } else {
    table.rows.push_back(
        {.cells = {"image formats", "unknown"}, .detail = formats.error().message});
  }
  return table;
}

struct DevicesCommand {
  Output output;
  DeviceChoice device_choice;

  ExitCode run() const {
    Supervisor supervisor;
    const auto devices = device_choice.is_given() ? device_choice.select(supervisor)
                                                  : DeviceChoice::select(supervisor, "all");
    ReportModel model;
    JsonValue capabilities = JsonValue::array();
    for (const DeviceInfo& device : devices) {
      const Outcome<SupportedImageFormats> formats =
          device.images ? supervisor.list_image_formats(device.index) : SupportedImageFormats();
      model.tables.push_back(make_device_table(device, formats));
      capabilities.push_back(write_capabilities(device, formats));
    }
    write_stdout(output.is_json_format()
                     ? format_json({{"devices", devices}, {"capabilities", capabilities}})
                     : format_text_report(model, should_use_color()));
    return ExitCode::ok;
  }
};

}  // namespace

Action declare_devices_command(Options& options) {
  const auto command = std::make_shared<DevicesCommand>();
  command->device_choice.declare_option(options);
  command->output.declare_format_option(options);
  return [command] { return command->run(); };
}

}  // namespace clbench
