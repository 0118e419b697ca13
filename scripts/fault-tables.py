#!/usr/bin/env python3
"""Makes the tables of a Markdown page, such as docs/driver-faults.md, from JSON reports.

The page has `<!-- faults: DRIVER -->` for a driver's table and `<!-- errors -->` for that of the largest errors, each
followed by `<!-- end -->`. Drivers that are not named keep their table and their column. The page is rewritten in place.
"""

import argparse
import json
import re
import shlex
import sys
from pathlib import Path

REAL_TYPES = ("half", "float", "double")
HALTS = {"build_error": "Does not build", "crash": "Crashes", "timeout": "Never returns"}
BRIEF_BUDGETS = {"correctly rounded": "exact"}


def cell(text):
    """Text from a report stays text."""
    return re.sub(r"([\\|*`\[\]&]|<(?![= ]))", r"\\\1", " ".join(text.split()))


def code(text):
    return "`" + " ".join(text.replace("`", "'").replace("|", "\\|").split()) + "`"


def table(headings, rows):
    return "".join(f"| {' | '.join(row)} |\n" for row in [headings, ["---"] * len(headings), *rows])


def values(finding, key):
    return ", ".join(value["value"] for value in finding[key])


def replay(words):
    return code(shlex.join(word for word in words if not word.startswith("--device=") and word != "--seed=1"))


def faults_of(case):
    """Each as what tells it from others, its rule, what it is, its input with got and right, and its replay."""
    for fault in case.get("faults", []):
        is_shrunk = "replay" in fault.get("smallest", {})
        example = fault["smallest" if is_shrunk else "example"]
        got = "Nothing" if example["rule"] == "unwritten" else values(example, "got")
        yield (fault.get("explanation", fault["rule"]), example["rule"], fault.get("explanation", fault["region"]),
               (values(example, "arguments"), got, values(example, "want")),
               replay((example if is_shrunk else fault)["replay"]))
    if case.get("halted") in HALTS:
        yield case["halted"], case["halted"], "", ("", HALTS[case["halted"]], ""), replay(case["replay"])


def fault_rows(reports):
    """A row for each function, type and explanation or, without one, rule. Functions that agree in all of it share one."""
    firsts = {}
    for case in (case for report in reports for case in report["cases"]):
        function, type_name, mode, *_ = case["id"].split(".")
        for kind, *fault in faults_of(case):
            firsts.setdefault((function, type_name, kind), (fault, {}))[1][mode] = True
    shared = {}
    for (function, type_name, _), ((rule, account, shown, command), modes) in firsts.items():
        where = type_name if "strict" in modes else f"{type_name}; {', '.join(modes)}"
        middle = (cell(where), code(rule), cell(account), *map(cell, shown))
        shared.setdefault(middle, ([], command))[0].append(code(function))
    return [[", ".join(functions), *middle, command] for middle, (functions, command) in shared.items()]


def origin(report):
    device, run = report["device"], report["run"]
    inputs = f", {run['inputs']} inputs" if run.get("inputs") else ""
    patterns = ", some cases" if run["patterns"] or run["excludes"] else ""
    return cell(f"{device['name']}, driver {device['driver_version']}; ulpgate {run['version']}, "
                f"level {run['level']}{inputs}{patterns}")


def fault_table(reports):
    headings = ["Functions", "Type; modes", "Rule", "Fault", "Input", "Got", "Right", "Replay"]
    return f"From {'; and '.join(dict.fromkeys(map(origin, reports)))}.\n\n" + table(headings, fault_rows(reports))


def brief(error):
    if error >= 1e5:
        return re.sub(r"\+0?", "", f"{error:.0e}")
    return f"{error:.0f}" if error >= 999.5 else f"{error:.3g}"


def largest_errors(reports):
    """By function and then by type: the budget, the largest error, and whether anything failed."""
    found = {}
    for case in (case for report in reports for case in report["cases"] if "max_ulp" in case):
        function, type_name, mode, form, _ = case["id"].split(".")
        if (mode, form) == ("strict", "buffer") and type_name in REAL_TYPES:
            _, error, failed = found.setdefault(function, {}).get(type_name, (None, 0, False))
            found[function][type_name] = case["budget"], max(error, case["max_ulp"]), failed or case["failures"] > 0
    return {code(function): [types[name] for name in REAL_TYPES if name in types] for function, types in found.items()}


def error_table(old, drivers):
    """Has the functions of the old table, and any other with a budget in ulps."""
    lines = [[part.strip() for part in line.split("|")[1:-1]] for line in old.splitlines() if line.startswith("|")]
    headings = lines[0] if lines else ["Function", "Budget", *drivers]
    rows = {line[0]: dict(zip(headings, line)) for line in lines[2:]}
    for name in filter(drivers.get, headings):
        for function, types in largest_errors(drivers[name]).items():
            budgets = [BRIEF_BUDGETS.get(budget, budget.removesuffix(" ulp")) for budget, _, _ in types]
            if function in rows or any(budget.endswith(" ulp") for budget, _, _ in types):
                row = rows.setdefault(function, {"Function": function})
                row.setdefault("Budget", cell(" / ".join(budgets) if len(set(budgets)) > 1 else budgets[0]))
                row[name] = " / ".join(f"**{brief(error)}**" if failed else brief(error) for _, error, failed in types)
    return table(headings, ([row.get(heading, "") for heading in headings] for _, row in sorted(rows.items())))


def rewritten(page, marker, make):
    pattern = re.compile(f"(?<=<!-- {re.escape(marker)} -->\n).*?(?=<!-- end -->)", re.DOTALL)
    if not pattern.search(page):
        sys.exit(f"the page has no <!-- {marker} --> with an <!-- end --> after it")
    return pattern.sub(lambda block: f"\n{make(block[0])}\n", page)


def read_report(path):
    try:
        report = json.loads(Path(path).read_text(encoding="utf-8"))
        is_whole = report["run"]["complete"] and "shard" not in report["run"]
    except (OSError, ValueError, KeyError, TypeError) as error:
        sys.exit(f"{path} is not a report of ulpgate: {error}")
    if not is_whole:
        sys.exit(f"{path} is of an unfinished run or of one shard, and may lack faults")
    if any(case["failures"] and "faults" not in case for case in report["cases"]):
        sys.exit(f"{path} is from before reports had faults; ulpgate --merge {path} --json=FILE renews it")
    return report


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("page", type=Path)
    parser.add_argument("reports", nargs="+", metavar="DRIVER=REPORT", help="a driver may be named more than once")
    options = parser.parse_args()
    drivers = {}
    for word in options.reports:
        name, _, path = word.partition("=")
        if not path:
            parser.error(f"'{word}' is not DRIVER=REPORT")
        drivers.setdefault(name, []).append(read_report(path))
    try:
        page = options.page.read_text(encoding="utf-8")
        for name, reports in drivers.items():
            page = rewritten(page, f"faults: {name}", lambda _, reports=reports: fault_table(reports))
        options.page.write_text(rewritten(page, "errors", lambda old: error_table(old, drivers)), encoding="utf-8")
    except OSError as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main()
