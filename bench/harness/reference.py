"""The queries with known answers, and the hard ones: time, memory, agreement and gap."""

from typing import Any

from .report import Report
from .settings import Settings
from .suite import Query

RANGES_LIMIT = 10


def answer(settings: Settings, query: Query, limit: float, threads: int) -> dict[str, Any]:
    with settings.timer(query.subject) as timer:
        timing = timer.time(query, limit, threads=threads, repeat_seconds=0)
        line: dict[str, Any] = {
            "model": query.subject.name,
            "query": query.name,
            "closed": timing.done,
            "seconds": timing.seconds,
            "peak MB": timer.peak_megabytes(),
        }
    if query.radius is not None:
        return line | {"features": len(timing.term)}
    known = [(end, value) for end, value in enumerate(query.known) if value is not None]
    if known:
        line["agrees"] = all(timing.admits(end, value, query.tolerance) for end, value in known)
    for end, name in enumerate(("min", "max")):
        span = sorted({timing.reached[end], timing.bounds[end]})
        line[name] = " to ".join(f"{value:.9g}" for value in span)
    return line | {"gap, %": 100.0 * timing.gap}


def measure(settings: Settings, frontier_limit: float) -> Report:
    hard = settings.suite.hard
    groups = [
        ("Ranges", settings.suite.ranges, min(RANGES_LIMIT, settings.limit), 1),
        ("Hard lines", [query for query in hard if not query.frontier], settings.limit, 2),
        ("Frontier lines", [query for query in hard if query.frontier], frontier_limit, 2),
    ]
    report = Report({"Summary": []})
    for title, queries, limit, threads in groups:
        lines = []
        for query in queries:
            lines.append(answer(settings, query, limit, threads))
            report.add(title, lines[-1])
            if lines[-1].get("agrees") is False:
                report.fail(f"{query.subject.name}, {query.name}: the answer is not {query.known}")
        if lines:
            summary = {
                "lines": title,
                "threads": threads,
                "limit, s": limit,
                "closed": f"{sum(line['closed'] for line in lines)} of {len(lines)}",
                "longest, s": max(line["seconds"] for line in lines),
                "peak MB": max(line["peak MB"] for line in lines),
            }
            report.add("Summary", summary)
    return report
