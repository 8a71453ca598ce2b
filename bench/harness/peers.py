"""bbxp beside HiGHS and Veritas, on one thread each."""

from concurrent.futures import ProcessPoolExecutor, as_completed

from . import versus_highs, versus_veritas
from .report import Report, log
from .settings import Settings


def measure(settings: Settings, jobs: int) -> Report:
    with ProcessPoolExecutor(jobs) as pool:
        highs = {
            (subject, formulation): pool.submit(
                versus_highs.run_peer, settings, subject, formulation
            )
            for formulation in versus_highs.FORMULATIONS
            for subject in settings.suite.paper
        }
        veritas = [
            pool.submit(versus_veritas.run_peer, settings, query) for query in settings.suite.ranges
        ]
        tasks = [*highs.values(), *veritas]
        try:
            for count, task in enumerate(as_completed(tasks), 1):
                task.result()
                log(f"peers: {count} of {len(tasks)}")
        finally:
            pool.shutdown(cancel_futures=True)

    # bbxp is timed afresh, once the peers have left the machine.
    report = Report({"Summary": []})
    versus_highs.compare(settings, {key: task.result() for key, task in highs.items()}, report)
    versus_veritas.compare(settings, [task.result() for task in veritas], report)
    return report
