# Times NArray: the median of 21 runs. Reads one request per line, "OP INPUT_FILE COUNT", and prints
# the time in ns. The second operand is the file b.raw in the directory of INPUT_FILE.
require "narray"

$stdout.sync = true

def print_median_time(op, path)
  read_array = ->(file) { NArray.to_na(File.binread(file), op == "atanh" ? "scomplex" : "sfloat") }
  a = read_array.call(path)
  b = op == "atanh" ? nil : read_array.call(File.join(File.dirname(path), "b.raw"))
  run = { "add" => -> { a + b }, "mod" => -> { a % b }, "atanh" => -> { NMath.atanh(a) } }.fetch(op)
  times = Array.new(21) do
    start = Process.clock_gettime(Process::CLOCK_MONOTONIC, :nanosecond)
    run.call
    Process.clock_gettime(Process::CLOCK_MONOTONIC, :nanosecond) - start
  end
  puts times.sort[10]
end

# Each request runs in a child process, so that the heap size of earlier requests has no effect.
$stdin.each_line { |line| Process.wait(fork { print_median_time(*line.split.first(2)) }) }
