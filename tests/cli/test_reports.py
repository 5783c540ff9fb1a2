"""The output formats and stored results."""

import csv
import json
from pathlib import Path
from xml.etree import ElementTree

import pytest
from conftest import (
    QUICK_OPTIONS,
    REPOSITORY_ROOT,
    make_doubling_benchmark,
    make_single_item_benchmark,
)

MARKUP_NAME = '=1+1 <script>alert("x")</script> & a|b, *c* [d](e)'
OUTPUT_OPTIONS = [
    f"-or.{extension}" for extension in ("json", "csv", "md", "html", "xml", "gbench.json")
]


@pytest.mark.sanitize
def test_names_are_escaped_in_every_format(cli):
    suite = cli.write_suite(
        make_doubling_benchmark(name=MARKUP_NAME),
        make_doubling_benchmark(kernel="no_op"),
        make_doubling_benchmark(name="s", requires="cl_none"),
        name="s.json",
    )
    for command in (["run", suite], ["compare", suite, suite]):
        cli.run(*command, *QUICK_OPTIONS, *OUTPUT_OPTIONS, exit_code=1)
        assert json.loads(Path("r.json").read_text())["cases"][0]["id"] == MARKUP_NAME
        rows = list(csv.DictReader(Path("r.csv").read_text().splitlines()))
        assert [row["id"] for row in rows] == ["'" + MARKUP_NAME, "no_op", "s"]
        tests = ElementTree.parse("r.xml").findall(".//testcase")
        assert tests[0].get("name") == MARKUP_NAME
        assert [tests[1][0].tag, tests[2][0].tag] == ["failure", "skipped"]
        assert r"&lt;script&gt;" in Path("r.md").read_text()
        assert r"a\|b, \*c\* \[d\](e)" in Path("r.md").read_text()
        html = Path("r.html").read_text()
        assert "<script>alert" not in html
        assert "src=" not in html and "href=" not in html
        gbench = json.loads(Path("r.gbench.json").read_text())
        result = json.loads(Path("r.json").read_text())
        assert gbench["context"]["date"] == result["started"]
        assert gbench["context"]["num_cpus"] == result["host"]["cores"]
        assert [
            (row["name"], row["time_unit"], row["real_time"] > 0) for row in gbench["benchmarks"]
        ] == [(MARKUP_NAME, "ns", True)]


def test_every_released_format_version_round_trips(cli):
    files = list((REPOSITORY_ROOT / "tests/stored").glob("*.json"))
    assert files
    for file in files:
        assert cli.run_json("report", file, env={"OCL_ICD_VENDORS": "none"}) == json.loads(
            file.read_text()
        )


def test_a_newer_format_version_requires_an_upgrade(cli):
    cli.write_file("r.json", '{"format_version": 2, "devices": [], "cases": []}')
    assert "upgrade" in cli.expect_input_error("report", "r.json")


def test_results_of_several_dates_give_a_trend(cli):
    run = json.loads((REPOSITORY_ROOT / "tests/stored/version-1.json").read_text())
    for day in (1, 2, 3):
        cli.write_file(
            f"runs/{day}.json", json.dumps(run | {"started": f"2030-05-0{day}T00:00:00Z"})
        )
    html = cli.run("report", "runs", "--format=html").stdout
    assert "Trend" in html
    assert "2030-05-01" in html


def test_control_characters_never_reach_an_output_unescaped(cli):
    controls = "\x1b\x9b\u202e\u2066"
    name = f"a{controls}b"
    cli.write_file(
        "a.cl", f'kernel void k(global int* y) {{ printf("<\\033{controls[1:]}>\\n"); }}'
    )
    suite = cli.write_suite(make_single_item_benchmark("k", source="a.cl", name=name))
    processes = [
        cli.run("run", suite, "--check-only", *OUTPUT_OPTIONS),
        cli.run("run", suite, "--dry-run"),
        cli.run("run", name, exit_code=2),
    ]
    assert "<" + "\ufffd" * len(controls) + ">" in processes[0].stderr
    outputs = [process.stdout + process.stderr for process in processes]
    outputs += [Path(option.removeprefix("-o")).read_text() for option in OUTPUT_OPTIONS]
    assert set(controls).isdisjoint("".join(outputs))
    assert json.loads(Path("r.json").read_text())["cases"][0]["id"] == name
