"""Reads a hand-off of Word texts that the first release sent, whose codes have changed since."""

from tabloc.formats.docx.document import WordDocument
from tabloc.formats.docx.version_1 import FirstReading, Succession, successions
from tabloc.handoff.outcomes import breakage, unknown_tag
from tabloc.handoff.past import Past
from tabloc.handoff.returned import ReturnedText
from tabloc.handoff.units import FlatForms, source_stamp
from tabloc.project.editing.rows import Row
from tabloc.project.project import Project


class WordRecoder:
    def __init__(self, project: Project) -> None:
        self._project = project
        self._by_path: dict[str, dict[tuple[str, str], Succession]] = {}

    def _succession(self, row: Row, stamp: str) -> Succession | None:
        if (path := row.block.path) not in self._by_path:
            record = self._project.files.at(path)
            new = self._project.document(record) if record and record.format == "docx" else None
            pairs = []
            if isinstance(new, WordDocument):
                pairs = list(successions(FirstReading(new.data, new.options), new))
            self._by_path[path] = {(source_stamp(p.old), p.new.hash): p for p in pairs}
        return self._by_path[path].get((stamp, row.block.hash))

    def recode(self, returned: ReturnedText, row: Row) -> None:
        """Makes it what it would be had it gone out today, if that is all that has changed."""
        form, stamp = returned.forms.get(0), returned.sent_unit.source
        if form is None or returned.sent_sentences or not (pair := self._succession(row, stamp)):
            return
        old_row = row._replace(block=pair.old)
        past = Past(self._project, old_row, returned.sent_unit.target)
        forms = FlatForms(row.block, row.locale, past.sent and pair.recoded(past.sent))
        text, problem = form.text and forms.targets[0], form.problem
        if returned.is_edited:
            runs = past.forms.assemble([form.text])
            problem = problem or unknown_tag(past.forms.sources[0], form.text)
            problem = problem or breakage(old_row, past.sent, runs)
            text = form.text if problem else forms.sources[0].express(pair.recoded(runs))
        returned.forms[0] = form._replace(text=text, problem=problem)
        returned.sent_unit = returned.sent_unit._replace(
            source=source_stamp(row.block), target=forms.stamp
        )
