"""What the command line gives to every mode."""

from dataclasses import dataclass
from pathlib import Path

from .driver import Driver
from .suite import Subject, Suite


@dataclass(frozen=True)
class Settings:
    suite: Suite
    programs: Path
    out: Path
    limit: float

    def timer(self, subject: Subject) -> Driver:
        return Driver(self.programs / "bbxp_timing", subject)

    def first_rows(self, subject: Subject, most: int) -> range:
        with self.timer(subject) as timer:
            return range(min(most, len(timer.ask("describe")["rows"])))
