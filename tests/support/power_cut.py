"""A journal whose write-ahead log can be cut off anywhere, as a power cut would leave it."""

import shutil

from support.games import entries, opened

from station.journal import Journal

MAIN, LOG = "journal.sqlite", "journal.sqlite-wal"


class CutLog:
    def __init__(self, folder, rolls):
        self.folder = folder
        with Journal(folder / "live") as journal:
            sheet = journal.start(opened(), "cut")
        self.commits = {0: sheet}  # the log's length -> the sheet that it holds
        with Journal(folder / "live") as journal:
            for entry in entries(*rolls):
                sheet = journal.append("cut", entry)
                self.commits[(journal.folder / LOG).stat().st_size] = sheet
            self.main, self.log = ((journal.folder / name).read_bytes() for name in (MAIN, LOG))

    def true_sheet(self, length):
        return self.commits[max(end for end in self.commits if end <= length)]

    def opened_sheet(self, length, junk=b"", write=True):
        """What a station finds there, with no backup to help it."""
        folder = self.folder / "cut"
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir()
        (folder / MAIN).write_bytes(self.main)
        (folder / LOG).write_bytes(self.log[:length] + junk)
        with Journal(folder, write=write) as journal:
            assert (journal.take_notices(), journal.warning) == ([], "")
            return journal.unfinished()
