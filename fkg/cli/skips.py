"""Lists what a run leaves out, as it goes."""

from fkg.cli.terminal import counted, note
from fkg.domain.errors import FkgError
from fkg.domain.photos import Skipped


class SkipList:
    def __init__(self) -> None:
        self.skipped = 0
        self.other_files = 0

    def add(self, skipped: Skipped) -> None:
        if skipped.expected:
            self.other_files += 1
        else:
            self.skipped += 1
            note(f"Skipped {skipped.name}: {skipped.reason}")

    def summary(self) -> list[str]:
        lines = {
            f"Skipped {counted(self.skipped, 'input')}, listed above with the reasons.": self.skipped,
            f"Passed over {counted(self.other_files, 'file')} with no photo or post.": self.other_files,
        }
        return [line for line, number in lines.items() if number]

    def nothing_read(self, wanted: str) -> FkgError:
        return FkgError(" ".join([f"Found no readable {wanted}.", *self.summary()]))
