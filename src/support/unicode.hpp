// The classification of Unicode code points that all output formats share.
#pragma once

namespace clbench {

// Whether `code_point` can change how a terminal or a viewer displays the surrounding text, or is
// invalid in XML. Such a code point is never written unescaped, except for newline and tab.
constexpr bool is_control_code_point(char32_t code_point) {
  const auto is_in_range = [=](char32_t first, char32_t last) {
    return first <= code_point && code_point <= last;
  };
  return is_in_range(0x00, 0x1F) ||      // C0 controls
         is_in_range(0x7F, 0x9F) ||      // DEL and C1 controls
         code_point == 0x061C ||         // Arabic letter mark
         is_in_range(0x200E, 0x200F) ||  // left-to-right and right-to-left marks
         is_in_range(0x2028, 0x2029) ||  // line and paragraph separators
         is_in_range(0x202A, 0x202E) ||  // bidirectional embeddings and overrides
         is_in_range(0x2066, 0x206F) ||  // bidirectional isolates, deprecated format controls
         is_in_range(0xFFF9, 0xFFFB) ||  // interlinear annotations
         is_in_range(0xFFFE, 0xFFFF);    // noncharacters
}

}  // namespace clbench
