"""Checks in any order, predicates, and the timeout of formulas."""

import os
import re
import subprocess

import pytest
from conftest import CLBENCH, QUICK_OPTIONS, REPOSITORY_ROOT, get_statuses

# `start` decides the order of the output.
COMPACTION_SOURCE = """
kernel void compact(global const int* x, global int* y, global int* count,
                    int n, int start, int defect) {
  int length = 0;
  for (int k = 0; k < n; ++k) {
    const int value = x[(k + start) % n];
    if (value > 0) y[length++] = value;
  }
  if (defect == 1) y[0] = y[1];
  if (defect == 2) --length;
  count[0] = length;
}
kernel void enumerate(global int* y, int stride, int skipped_index) {
  if (get_global_id(0) != skipped_index) y[get_global_id(0)] = stride * get_global_id(0);
}
"""
SELECTION = {"formula": "x[i]", "where": "x[i] > 0", "order": "any"}
REFERENCE_PREFIX = {"values": "reference", "count": "count", "order": "any"}
POSITIVE_PREFIX = {"predicate": "i >= output(count, 0) || output(y, i) > 0"}
ASCENDING = "i == 0 || output(y, i - 1) <= output(y, i)"


def make_compaction(expect, start=0, defect=0, name="compact"):
    def make_steps(*args):
        return [{"kernel": "compact", "global": 1, "args": ["x", "y", "count", 64, *args]}]

    buffers = {
        "x": {"type": "int", "count": 64, "init": {"uniform": [-100000, 100000]}},
        "y": {"type": "int", "count": 64, "expect": expect},
        "count": {"type": "int", "count": 1, "expect": {"formula": "sum(k, 0, 64, x[k] > 0)"}},
    }
    reference = {"reference": {"steps": make_steps(7, 0)}} if expect is REFERENCE_PREFIX else {}
    steps = make_steps(start, defect)
    return {"name": name, "source": "c.cl", "buffers": buffers, "steps": steps} | reference


def make_enumeration(name, predicate, stride=1, skipped_index=-1, **buffer):
    return {
        "name": name,
        "source": "c.cl",
        "buffers": {"y": {"type": "int", "count": 8, "expect": {"predicate": predicate}} | buffer},
        "steps": [{"kernel": "enumerate", "global": 8, "args": ["y", stride, skipped_index]}],
    }


@pytest.fixture(autouse=True)
def write_source(cli):
    cli.write_file("c.cl", COMPACTION_SOURCE)


@pytest.mark.sanitize
@pytest.mark.parametrize("expect", [SELECTION, REFERENCE_PREFIX], ids=["formula", "reference"])
def test_a_compaction_passes_in_any_order_and_fails_with_a_defect(cli, expect):
    benchmarks = [make_compaction(expect, 20, defect, f"defect{defect}") for defect in range(3)]
    cases = cli.run_json("run", cli.write_suite(*benchmarks), *QUICK_OPTIONS, exit_code=1)["cases"]
    assert get_statuses(cases) == ["passed", "wrong", "wrong"]
    assert re.match(r"1 of \d+ values of 'y' differs in any order", cases[1]["message"])
    assert "'count' differs" in cases[2]["message"]


def test_a_predicate_fails_if_it_is_false_undefined_or_vacuous(cli):
    cases = cli.check_benchmarks(
        make_enumeration("ascending", ASCENDING),
        make_compaction(POSITIVE_PREFIX),
        make_enumeration("descending", ASCENDING, stride=-1),
        make_enumeration("unwritten", "output(y, i) != 1", stride=2, skipped_index=3),
        make_enumeration("undefined", "output(y, output(y, i)) >= 0", stride=2),
        make_enumeration("initially_true", ASCENDING, init=0),
        make_enumeration("true_for_poison", "output(y, i) != 1", stride=2),
        exit_code=1,
    )
    assert get_statuses(cases) == ["passed"] * 2 + ["wrong"] * 3 + ["unchecked"] * 2
    assert "false for 7 of 8 values of i\ni = 1: y[1] is -1" in cases[2]["message"]
    assert cases[3]["message"] == "y[3] was never written"
    assert "undefined at i = 4: y[8] is out of range" in cases[4]["message"]
    assert "the predicate of 'y' holds before the run too" in cases[5]["message"]


@pytest.mark.parametrize(
    ("expect", "live_code", "stored_code"),
    [(SELECTION, 0, 0), (POSITIVE_PREFIX, 1, 3)],
    ids=["any_order", "predicate"],
)
def test_compare_accepts_another_order_only_if_the_check_does(cli, expect, live_code, stored_code):
    for name, start in [("old", 0), ("new", 20)]:
        benchmark = make_compaction(expect, start) | {"defines": {"VERSION": start}}
        cli.write_suite(benchmark, name=f"{name}.json")
        cli.run("run", f"{name}.json", *QUICK_OPTIONS, "-o", f"{name}-result.json")
    cli.run(
        "compare", "old.json", "new.json", "--cache=hot", "--threshold=1000", exit_code=live_code
    )
    cli.run(
        "compare", "old-result.json", "new-result.json", "--threshold=10000", exit_code=stored_code
    )


def test_compare_finds_other_elements_that_satisfy_a_weak_predicate(cli):
    cli.write_suite(make_compaction(POSITIVE_PREFIX), name="old.json")
    cli.write_suite(make_compaction(POSITIVE_PREFIX, defect=1), name="new.json")
    process = cli.run("compare", "old.json", "new.json", "--cache=hot", exit_code=1)
    assert "NEW disagrees with OLD" in process.stdout


@pytest.mark.parametrize("key", ["init", "expect", "predicate"])
def test_the_timeout_stops_a_formula_and_names_it(cli, key):
    slow_sum = "sum(j, 0, 2^30, sum(k, 0, 2^30, (i + j + k) % 2))"
    predicate = f"output(y, i) < {slow_sum}" if key == "predicate" else ASCENDING
    buffer = {} if key == "predicate" else {key: {"formula": slow_sum}}
    cli.check_benchmarks(make_enumeration("cached_build", ASCENDING))
    (case,) = cli.check_benchmarks(
        make_enumeration("slow", predicate, **buffer), options=["--timeout=1"], exit_code=1
    )
    assert case["status"] == "timeout"
    assert "evaluating a formula on the host" in case["message"]


def test_the_examples_in_the_manual_pass(cli):
    manual = (REPOSITORY_ROOT / "docs/expressions.md").read_text()
    env = os.environ | {"PATH": f"{os.path.dirname(CLBENCH)}:{os.environ['PATH']}"}
    blocks = re.findall(r"```sh\n(.*?)```", manual, re.DOTALL)
    assert len(blocks) == 4
    for block in blocks:
        assert "1 passed" in subprocess.check_output(["bash", "-ec", block], env=env, text=True)


def test_compare_allows_rounding_in_an_output_with_only_a_predicate(cli):
    cli.write_file("f.cl", "kernel void fill(global float* y, float value) { y[0] = value; }")
    y = {"type": "float", "count": 1, "expect": {"predicate": "abs(output(y, i) - 1) < 0.1"}}
    for name, value in [("old.json", 1), ("new.json", 1.0000002)]:
        steps = [{"kernel": "fill", "global": 1, "args": ["y", value]}]
        cli.write_suite({"source": "f.cl", "buffers": {"y": y}, "steps": steps}, name=name)
    cli.run("compare", "old.json", "new.json", "--cache=hot", "--threshold=1000")


@pytest.mark.parametrize("scalar", ["uint", "float"])
def test_a_minimum_that_starts_from_an_uninitialized_value_is_wrong(cli, scalar):
    # PoCL renames a parameter that has the name of a built-in function.
    source = "kernel void f(global T* y, T length) { y[0] = y[0] < length ? y[0] : length; }"
    cli.write_file("m.cl", source.replace("T", scalar))
    arguments = ["--global=1", "--arg=y=out:1", "--arg=length=7", "--expect=y=7", "--check-only"]
    (case,) = cli.run_json("exec", "m.cl", *arguments, exit_code=1)["cases"]
    assert "'y' is read before it is written" in case["message"]
