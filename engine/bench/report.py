#!/usr/bin/env python3
"""Run the race, print its table for docs/performance.md, and draw its chart.

    report.py PATH/TO/burble CHART.svg [arguments for race.py]
"""

import re
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

HERE = Path(__file__).parent
RATE = 48000
COLOURS = {"burble": "#e8590c", "faust": "#4c6ef5", "scsynth": "#12b886", "pd": "#868e96", "csound": "#be4bdb"}

# Voices per core by engine, for each count of voices and workload.
Results = dict[int, dict[str, dict[str, float]]]


def output_of(*command: str | Path) -> str:
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def race(burble: str, arguments: list[str]) -> Results:
    results: Results = {}
    lines, command = "", [sys.executable, str(HERE / "race.py"), burble, *arguments]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as run:
        for line in run.stdout or []:
            print(line, end="", file=sys.stderr, flush=True)
            lines += line
    if run.returncode:
        sys.exit(run.returncode)
    for workload, voices, speeds in re.findall(r"(?m)^(\w+) +(\d+) voices (.*) ratio", lines):
        engines = re.findall(r"(\w+) (\d+)", speeds)
        results.setdefault(int(voices), {})[workload] = {engine: float(speed) for engine, speed in engines}
    return results


def peak_rate() -> float:
    with tempfile.TemporaryDirectory() as folder:
        output_of("g++", "-O2", "-march=native", "-ffp-contract=fast", HERE / "testdata/peak.cpp", "-o", f"{folder}/p")
        return float(output_of(f"{folder}/p"))


def operations_per_sample() -> dict[str, float]:
    renderer = str(HERE.resolve().parent / "internal/render")
    lines = output_of("go", "test", renderer, "-run=^$", "-bench=Workloads/^1$", "-benchtime=1x")
    return {name: float(count) for name, count in re.findall(r"/1/([a-z]+).*?([\d.]+) ops/sample", lines)}


def table(results: Results) -> str:
    operations, peak = operations_per_sample(), peak_rate()
    engines = list(next(iter(next(iter(results.values())).values())))
    rows = [["voices", "workload", *engines, "ratio", "operations a sample", "share of peak"]]
    rows.append(["---"] * len(rows[0]))
    for voices, workloads in results.items():
        ratios = []
        for name, speeds in workloads.items():
            rivals = ["scsynth"] if voices == 1 and "scsynth" in speeds else engines[1:]
            ratios.append(speeds["burble"] / max(speeds[rival] for rival in rivals))
            share = speeds["burble"] * RATE * operations[name] / peak
            figures = [f"{speeds[engine]:,.0f}" for engine in engines]
            rows.append([str(voices), name, *figures, f"{ratios[-1]:.2f}", f"{operations[name]:.0f}", f"{share:.1%}"])
        mean = f"**{statistics.geometric_mean(ratios):.2f}**"
        rows.append([str(voices), "**geometric mean**", *[""] * len(engines), mean, "", ""])
    lines = ["| " + " | ".join(row) + " |" for row in rows]
    return "\n".join(lines) + f"\n\nThe core's peak is {peak / 1e9:.0f} billion operations a second."


def chart(voices: int, workloads: dict[str, dict[str, float]]) -> str:
    left, width, bar = 100, 480, 16
    most = max(speed for speeds in workloads.values() for speed in speeds.values())
    parts, y = [f'<text x="{left}" y="22" font-weight="bold">Voices per core, with {voices} playing</text>'], 38
    for name, speeds in workloads.items():
        parts.append(f'<text x="{left - 8}" y="{y + 12}" text-anchor="end" font-weight="bold">{name}</text>')
        for engine, speed in speeds.items():
            length = width * speed / most
            parts.append(f'<rect x="{left}" y="{y}" width="{length:.1f}" height="{bar - 2}" fill="{COLOURS[engine]}"/>')
            parts.append(f'<text x="{left + length + 6:.1f}" y="{y + 12}">{engine} {speed:,.0f}</text>')
            y += bar
        y += bar // 2
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="700" height="{y}" font-family="sans-serif" font-size="12">\n'
        + "\n".join([f'<rect width="700" height="{y}" fill="white"/>', *parts, "</svg>\n"])
    )


def main() -> None:
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    results = race(sys.argv[1], sys.argv[3:])
    Path(sys.argv[2]).write_text(chart(max(results), results[max(results)]))
    print(table(results))


if __name__ == "__main__":
    main()
