"""An OpenCL application for the tests of `capture`. Usage: opencl_app.py SCENARIO...

It calls the loader through ctypes, and checks its own results. APP_DEVICE=gpu selects a GPU.
"""

import ctypes
import os
import signal
import struct
import subprocess
import sys
import threading
import time
from array import array
from ctypes import byref, c_char_p, c_float, c_int, c_size_t, c_uint, c_uint64, c_void_p
from pathlib import Path

SOURCE = """
#include "detail/factor.h"
typedef struct { int offset; float scale; } Affine;
kernel void mix_bits(global const uint* x, global uint* y, uint round_count) {
  uint value = x[get_global_id(0)];
  for (uint k = 0; k < round_count; ++k) value = (value ^ value >> 7) * FACTOR + INCREMENT;
  y[get_global_id(0)] = value;
}
kernel void add(global const int* a, global int* b) { b[get_global_id(0)] += a[0]; }
kernel void transform(global float* y, Affine affine, float2 pair, local float* tile,
                      global int* unused) {
  tile[get_local_id(0)] = affine.scale * y[get_global_id(0)] + affine.offset;
  y[get_global_id(0)] = tile[get_local_id(0)] * pair.x + pair.y;
}
kernel void store_address(global ulong* y, global const int* x) { y[0] = (ulong)x; y[1] = 0; }
kernel void sample(read_only image2d_t source, sampler_t sampler, write_only image2d_t target) {
  const int2 p = (int2)(get_global_id(0), get_global_id(1));
  write_imagef(target, p, read_imagef(source, sampler, p + (int2)(1, 0)));
}
"""
COUNT = 256
COPY_HOST_PTR, USE_HOST_PTR, HOST_NO_ACCESS = 1 << 5, 1 << 3, 1 << 9
OUT_OF_ORDER, PROFILING = 1, 2

library = ctypes.CDLL("libOpenCL.so.1")


def call(name, *arguments):
    status = getattr(library, name)(*arguments)
    assert status == 0, f"{name}: {status}"


def create(name, *arguments, may_fail=False):
    function, status = getattr(library, name), c_int()
    function.restype = c_void_p
    handle = c_void_p(function(*arguments, byref(status)))
    assert may_fail or status.value == 0, f"{name}: {status.value}"
    return handle


def query(name, handle, parameter, result_type):
    result = result_type()
    call(name, handle, parameter, c_size_t(ctypes.sizeof(result)), byref(result), None)
    return result.value


def make_sizes(*sizes):
    return (c_size_t * len(sizes))(*sizes)


def get_address(values):
    return c_void_p(values.buffer_info()[0])


def find_device():
    platforms, count, device = (c_void_p * 8)(), c_uint(), c_void_p()
    call("clGetPlatformIDs", 8, platforms, byref(count))
    device_type = c_uint64(4 if os.environ.get("APP_DEVICE") == "gpu" else 2)
    for platform in platforms[: count.value]:
        if library.clGetDeviceIDs(c_void_p(platform), device_type, 1, byref(device), None) == 0:
            return device
    sys.exit("no device")


class Session:
    def __init__(self):
        self.device = find_device()
        self.context = create("clCreateContext", None, 1, byref(self.device), None, None)
        self.queue = self.create_queue()

    def create_queue(self, properties=0):
        return create("clCreateCommandQueue", self.context, self.device, c_uint64(properties))

    def create_program(self, text):
        strings = byref(c_char_p(text.encode()))
        return create("clCreateProgramWithSource", self.context, 1, strings, None)

    def build_program(self):
        header = Path("include/detail/factor.h")
        header.parent.mkdir(parents=True, exist_ok=True)
        header.write_text("#define FACTOR 2654435761u\n")
        program = self.create_program(SOURCE)
        call("clBuildProgram", program, 0, None, b"-I include -D INCREMENT=1", None, None)
        header.unlink()
        return program

    def create_buffer(self, values, flags=COPY_HOST_PTR):
        size = c_size_t(len(values) * values.itemsize)
        return create("clCreateBuffer", self.context, c_uint64(flags), size, get_address(values))

    def read_buffer(self, buffer, type_code="i", count=COUNT):
        values = array(type_code, [0] * count)
        extent = c_size_t(0), c_size_t(count * values.itemsize)
        tail = get_address(values), 0, None, None
        call("clEnqueueReadBuffer", self.queue, buffer, 1, *extent, *tail)
        return list(values)

    def launch(self, kernel, shape=(COUNT,), local=(4,), queue=None, wait_event=None, event=None):
        sizes = len(shape), None, make_sizes(*shape), make_sizes(*local)
        events = (1, byref(wait_event)) if wait_event else (0, None)
        result = None if event is None else byref(event)
        call("clEnqueueNDRangeKernel", queue or self.queue, kernel, *sizes, *events, result)


def create_kernel(program, name, *arguments):
    """An int among `arguments` is a size of local memory."""
    kernel = create("clCreateKernel", program, name.encode())
    for index, argument in enumerate(arguments):
        is_local = isinstance(argument, int)
        size, value = (argument, None) if is_local else (ctypes.sizeof(argument), byref(argument))
        call("clSetKernelArg", kernel, index, c_size_t(size), value)
    return kernel


def create_add_kernel(session, program):
    a, b = (session.create_buffer(array("i", range(1, COUNT + 1))) for _ in range(2))
    return create_kernel(program, "add", a, b), b


def create_mix_kernel(session, program, round_count=2000):
    x, y = (session.create_buffer(array("I", range(1, COUNT + 1))) for _ in range(2))
    return create_kernel(program, "mix_bits", x, y, c_uint(round_count))


def run_add(session, program):
    kernel, b = create_add_kernel(session, program)
    session.launch(kernel)
    assert session.read_buffer(b) == list(range(2, COUNT + 2))


def run_mix(session, program):
    kernel = create_mix_kernel(session, program)
    for _ in range(3):
        session.launch(kernel)
    call("clFinish", session.queue)
    print("mixed")


def run_arguments(session, program):
    host_values = array("f", range(COUNT))
    y = session.create_buffer(host_values, USE_HOST_PTR)
    affine = ctypes.create_string_buffer(struct.pack("if", 3, 0.5), 8)
    pair = (c_float * 2)(0.1, -0.0)
    session.launch(create_kernel(program, "transform", y, affine, pair, 16, c_void_p()))
    assert abs(session.read_buffer(y, "f")[4] - 0.5) < 1e-6

    parent = session.create_buffer(array("i", range(4 * COUNT)), COPY_HOST_PTR | HOST_NO_ACCESS)
    a, b = (
        create("clCreateSubBuffer", parent, c_uint64(0), 0x1220, make_sizes(offset, size))
        for offset, size in [(1024, 2048), (2048, 2048)]
    )
    session.launch(create_kernel(program, "add", a, b))

    pixels = array("B", range(256))
    image_format = (c_uint * 2)(0x10B5, 0x10D2)  # CL_RGBA, CL_UNORM_INT8
    extent = c_size_t(8), c_size_t(8), c_size_t(0), get_address(pixels)
    source, target = (
        create("clCreateImage2D", session.context, c_uint64(COPY_HOST_PTR), image_format, *extent)
        for _ in range(2)
    )
    sampler = create("clCreateSampler", session.context, 0, 0x1131, 0x1140)
    session.launch(create_kernel(program, "sample", source, sampler, target), (8, 8), (4, 1))
    call("clFinish", session.queue)


def run_events(session, program):
    """A launch waits for a user event, and another queue overwrites its output after it."""
    assert query("clGetCommandQueueInfo", session.queue, 0x1093, c_uint64) == 0
    queue = session.create_queue(OUT_OF_ORDER | PROFILING)
    kernel, b = create_add_kernel(session, program)
    user_event, event = create("clCreateUserEvent", session.context), c_void_p()
    session.launch(kernel, queue=queue, wait_event=user_event, event=event)
    pattern = byref(c_int(7)), c_size_t(4), c_size_t(0), c_size_t(4 * COUNT)
    call("clEnqueueFillBuffer", session.queue, b, *pattern, 1, byref(event), None)
    call("clSetUserEventStatus", user_event, 0)
    call("clFlush", queue)
    assert session.read_buffer(b) == [7] * COUNT
    assert query("clGetEventInfo", event, 0x11D1, c_uint) == 0x11F0  # CL_COMMAND_NDRANGE_KERNEL
    start, end = (query("clGetEventProfilingInfo", event, n, c_uint64) for n in (0x1282, 0x1283))
    assert end > start


def run_threads(session, program):
    _, b = create_add_kernel(session, program)
    ones = session.create_buffer(array("i", [1]))

    def launch_repeatedly(size):
        kernel = create_kernel(program, "add", ones, b)
        for _ in range(50):
            session.launch(kernel, (size,))

    threads = [threading.Thread(target=launch_repeatedly, args=[size]) for size in (16, 32, 64)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert session.read_buffer(b)[0] == 151


def run_child(_session, _program):
    subprocess.run([sys.executable, __file__, "mix"], check=True)


def run_shapes(session, program):
    kernel, _ = create_add_kernel(session, program)
    for index in range(3000):
        session.launch(kernel, (4 + index % 64 * 4,))
    call("clFinish", session.queue)


def run_varying(session, program):
    y, x = session.create_buffer(array("Q", [1, 1])), session.create_buffer(array("i", [1]))
    session.launch(create_kernel(program, "store_address", y, x), (1,), (1,))
    call("clFinish", session.queue)


def run_svm(session, program):
    library.clSVMAlloc.restype = c_void_p
    pointer = c_void_p(library.clSVMAlloc(session.context, c_uint64(1), c_size_t(4 * COUNT), 0))
    kernel = create_mix_kernel(session, program)
    call("clSetKernelArgSVMPointer", kernel, 1, pointer)
    session.launch(kernel)
    call("clFinish", session.queue)


def run_linked(session, _program):
    texts = [
        '#include "api.h"\nstatic int step_size(void) { return STEP; }\n'
        "kernel void add(global const int* a, global int* b) {\n"
        "  b[get_global_id(0)] += scale(a[0]).value - step_size(); }",
        '#include "api.h"\nstatic int step_size(void) { return STEP; }\n'
        "Box scale(int x) { return (Box){x * step_size()}; }",
    ]
    header = session.create_program("typedef struct { int value; } Box;\nBox scale(int x);\n")
    units = [session.create_program(text) for text in texts]
    for unit, options in zip(units, [b"-DSTEP=2", b"-DSTEP=3"], strict=True):
        headers = 1, byref(header), byref(c_char_p(b"api.h"))
        call("clCompileProgram", unit, 0, None, options, *headers, None, None)
    inputs = 2, (c_void_p * 2)(*units)
    run_add(session, create("clLinkProgram", session.context, 0, None, b"", *inputs, None, None))


def run_cached(session, _program):
    """Builds from the binary in cache.bin, and creates that file first if it is missing or bad."""
    cache = Path("cache.bin")

    def load_program():
        binary = cache.read_bytes() if cache.exists() else b"none"
        arguments = 1, byref(session.device), make_sizes(len(binary)), byref(c_char_p(binary)), None
        return create("clCreateProgramWithBinary", session.context, *arguments, may_fail=True)

    if not (program := load_program()):
        original = session.create_program(SOURCE[SOURCE.index("kernel void add") :].split("\n")[0])
        call("clBuildProgram", original, 0, None, None, None, None)
        binary = ctypes.create_string_buffer(query("clGetProgramInfo", original, 0x1165, c_size_t))
        pointers = (c_void_p * 1)(ctypes.addressof(binary))
        call("clGetProgramInfo", original, 0x1166, c_size_t(8), pointers, None)
        cache.write_bytes(binary.raw)
        program = load_program()
    call("clBuildProgram", program, 0, None, None, None, None)
    run_add(session, program)


def run_crash(_session, _program):
    os.kill(os.getpid(), signal.SIGKILL)


def run_interrupt(_session, _program):
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    os.kill(os.getppid(), signal.SIGINT)
    time.sleep(60)


def run_large(session, program):
    x, y = (session.create_buffer(array("I", range(1 << 20))) for _ in range(2))
    session.launch(create_kernel(program, "mix_bits", x, y, c_uint(1)))
    call("clFinish", session.queue)


if __name__ == "__main__":
    main_session = Session()
    needs_program = set(sys.argv[1:]) - {"linked", "cached"}
    main_program = main_session.build_program() if needs_program else None
    for scenario in sys.argv[1:]:
        globals()[f"run_{scenario}"](main_session, main_program)
