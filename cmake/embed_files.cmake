# Writes the definition of get_embedded_files(): cmake -DOUTPUT=FILE -P embed_files.cmake PATH...
set(entries "")
math(EXPR last "${CMAKE_ARGC} - 1")
foreach(index RANGE 4 ${last})
  file(READ "${CMAKE_ARGV${index}}" text)
  string(APPEND entries "{\"${CMAKE_ARGV${index}}\", R\"embedded(${text})embedded\"},\n")
endforeach()
file(WRITE "${OUTPUT}" "#include \"support/embedded.hpp\"
const std::map<std::string_view, std::string_view>& clbench::get_embedded_files() {
  static const std::map<std::string_view, std::string_view> files{${entries}};
  return files;
}
")
