"""Lists what a run leaves out, as it goes."""

from collections import Counter

from fkg.cli.terminal import counted, note, printable
from fkg.domain.errors import FkgError
from fkg.domain.photos import Skipped


class SkipList:
    def __init__(self) -> None:
        self.skipped = 0
        self.passed_over: Counter[str] = Counter()

    def add(self, skipped: Skipped) -> None:
        if skipped.expected:
            self.passed_over[skipped.reason] += 1
        else:
            self.skipped += 1
            note(f"Skipped {skipped.name}: {skipped.reason}")

    def summary(self) -> list[str]:
        lines = [f"Skipped {counted(self.skipped, 'input')}, listed above with the reasons."] if self.skipped else []
        return lines + [f"Passed over {number:,}: {printable(why)}." for why, number in self.passed_over.most_common()]

    def nothing_read(self, wanted: str) -> FkgError:
        return FkgError(" ".join([f"Found no readable {wanted}.", *self.summary()]))
