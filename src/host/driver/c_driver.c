// Calls a reference or a generator in C or C++. It is compiled in the language of that function.
//
// Usage: driver TIMES_FILE SECONDS [INPUT.npy OUTPUT.npy BYTES]...
//
// The values of a buffer are the last BYTES of INPUT.npy, and OUTPUT.npy is empty for a buffer that
// is no output. The call is repeated on fresh copies for SECONDS, and each time goes to TIMES_FILE.
#ifndef _POSIX_C_SOURCE
#define _POSIX_C_SOURCE 200809L
#endif
#undef main  // the command line renames the main function of the user's file

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

void clbench_call(void** buffers);

enum { max_call_count = 15, buffer_alignment = 128 };

typedef struct {
  const char* output_path;
  char* file_contents;
  size_t header_bytes;
  size_t value_bytes;
} Input;

static void check_success(int has_succeeded, const char* description) {
  if (has_succeeded) return;
  perror(description);
  exit(1);
}

static Input read_input(char** arguments) {
  FILE* file = fopen(arguments[0], "rb");
  check_success(file && fseek(file, 0, SEEK_END) == 0, arguments[0]);
  const size_t file_bytes = (size_t)ftell(file);
  const size_t value_bytes = strtoull(arguments[2], NULL, 10);
  const Input input = {arguments[1], (char*)malloc(file_bytes), file_bytes - value_bytes,
                       value_bytes};
  rewind(file);
  check_success(input.file_contents && fread(input.file_contents, file_bytes, 1, file) == 1,
                arguments[0]);
  fclose(file);
  return input;
}

static void write_output(const Input* input, const void* values) {
  FILE* file = fopen(input->output_path, "wb");
  check_success(file && fwrite(input->file_contents, input->header_bytes, 1, file) == 1 &&
                    fwrite(values, input->value_bytes, 1, file) == 1 && fclose(file) == 0,
                input->output_path);
}

static double get_time_ns(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return 1e9 * (double)now.tv_sec + (double)now.tv_nsec;
}

int main(int argc, char** argv) {
  const int buffer_count = (argc - 3) / 3;
  Input* inputs = (Input*)calloc((size_t)buffer_count + 1, sizeof(Input));
  void** buffers = (void**)calloc((size_t)buffer_count + 1, sizeof(void*));
  for (int index = 0; index < buffer_count; ++index) {
    inputs[index] = read_input(argv + 3 + 3 * index);
    check_success(posix_memalign(&buffers[index], buffer_alignment, inputs[index].value_bytes) == 0,
                  "cannot allocate a buffer");
  }

  FILE* times_file = fopen(argv[1], "w");
  check_success(times_file != NULL, argv[1]);
  const double deadline_ns = get_time_ns() + 1e9 * atof(argv[2]);
  int call_count = 0;
  do {
    for (int index = 0; index < buffer_count; ++index) {
      const Input* input = &inputs[index];
      memcpy(buffers[index], input->file_contents + input->header_bytes, input->value_bytes);
    }
    const double start_ns = get_time_ns();
    clbench_call(buffers);
    fprintf(times_file, "%.0f\n", get_time_ns() - start_ns);
  } while (++call_count < max_call_count && get_time_ns() < deadline_ns);
  check_success(fclose(times_file) == 0, argv[1]);

  for (int index = 0; index < buffer_count; ++index) {
    if (inputs[index].output_path[0] != 0) write_output(&inputs[index], buffers[index]);
    free(inputs[index].file_contents);
    free(buffers[index]);
  }
  free(inputs);
  free(buffers);
  return 0;
}
