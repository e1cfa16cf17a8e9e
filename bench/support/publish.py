"""Puts one benchmark's output in its place in docs/benchmarks.md, and redraws the plots of its tables.

Usage: publish.py NAME OUTPUT.md
"""

import os
import re
import subprocess
import sys
from collections import defaultdict
from pathlib import Path

from matplotlib import rcParams
from matplotlib.axes import Axes
from matplotlib.figure import Figure

DOCS = Path(__file__).resolve().parents[2] / "docs"
Row = dict[str, str]


def replace_section(page: str, name: str, text: str) -> str:
    before, opening, rest = page.partition(f"<!-- {name} -->\n")
    if not opening:
        raise SystemExit(f"docs/benchmarks.md has no section {name}")
    return before + opening + text.strip() + "\n" + rest[rest.index("<!-- end -->") :]


def describe_machine() -> str:
    processor = re.findall(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text()) or ["unknown processor"]
    system = re.findall(r'PRETTY_NAME="(.*)"', Path("/etc/os-release").read_text())[0]
    compiler = subprocess.check_output(["c++", "--version"], text=True).splitlines()[0]
    return f"Machine: {os.cpu_count()} cores of {processor[0]}; {system}; {compiler}."


def rows_with(markdown: str, column: str) -> list[Row]:
    """The rows of the table that has this column."""
    for table in re.findall(r"(?:^\|.*\n)+", markdown, re.MULTILINE):
        header, _, *rows = ([cell.strip() for cell in line.split("|")[1:-1]] for line in table.splitlines())
        if column in header:
            return [dict(zip(header, row)) for row in rows]
    raise SystemExit(f"no table has the column {column}")


def draw_lines(axes: Axes, rows: list[Row], series: str, x: str, y: str) -> None:
    lines = defaultdict(list)
    for row in rows:
        lines[row[series].replace("`", "")].append((float(row[x]), float(row[y])))
    for label, points in lines.items():
        axes.loglog(*zip(*sorted(points)), marker="o", label=label)
    axes.set(xlabel=x, ylabel=y)
    axes.grid(alpha=0.3)
    axes.legend()


def save(figure: Figure, name: str) -> None:
    rcParams.update({"svg.hashsalt": "rigidvat", "svg.fonttype": "none"})  # Small files that diff well.
    figure.savefig(DOCS / "images" / name, metadata={"Date": None})


def plot_accuracy(markdown: str) -> None:
    rows = [row for row in rows_with(markdown, "Worst angle (rad)") if row["Steps/s"] != "automatic"]
    spins = sorted({row["Spin (rad/s)"] for row in rows})
    figure = Figure(figsize=(9, 3.6), layout="constrained")
    for axes, spin in zip(figure.subplots(1, len(spins), sharey=True), spins):
        chosen = [row for row in rows if row["Spin (rad/s)"] == spin]
        draw_lines(axes, chosen, "Solver", "CPU (us per body-second)", "Worst angle (rad)")
        axes.set_title(f"Spin {spin} rad/s, over 10 s")
    save(figure, "accuracy.svg")


def plot_scaling(markdown: str) -> None:
    figure = Figure(figsize=(7, 4.6), layout="constrained")
    draw_lines(figure.subplots(), rows_with(markdown, "Pipeline"), "Pipeline", "Pieces", "CPU s")
    save(figure, "scaling.svg")


def main() -> None:
    name, output = sys.argv[1], Path(sys.argv[2]).read_text()
    page = DOCS / "benchmarks.md"
    page.write_text(
        replace_section(replace_section(page.read_text(), name, output), "machine", describe_machine())
    )
    if name == "flight":
        plot_accuracy(output)
    elif name == "bake":
        plot_scaling(output)


if __name__ == "__main__":
    main()
