import pytest
from lemmacheck.notes.documents import Block, Math, Paragraph, Prose, walk


class View:
    """Short forms of a document that a test can compare."""

    @staticmethod
    def line(runs):
        def shown(run):
            if isinstance(run, Prose):
                return run.text.string
            if isinstance(run, Math):
                dollars = "$$" if run.display else "$"
                return dollars + " ".join(run.text.string.split()) + dollars
            return f"<{','.join(run.labels)}>"

        return "".join(map(shown, runs))

    def outline(self, content):
        return [
            (part.name or part.kind, *self.outline(part.content)) if isinstance(part, Block) else self.line(part.runs)
            for part in content
        ]

    @staticmethod
    def formulas(document):
        paragraphs = (part for part in walk(document.content) if isinstance(part, Paragraph))
        return [run for paragraph in paragraphs for run in paragraph.runs if isinstance(run, Math)]

    def tex(self, document):
        return ["".join(formula.text.string.split()) for formula in self.formulas(document)]

    @staticmethod
    def blocks(document, kind):
        return [part for part in walk(document.content) if isinstance(part, Block) and part.kind == kind]

    @staticmethod
    def problems(document):
        return " | ".join(problem.message for problem in document.problems)


@pytest.fixture
def view():
    return View()


@pytest.fixture
def course(tmp_path):
    """Writes files into a repository, and gives its folder."""

    def write(files):
        (tmp_path / "course" / ".git").mkdir(parents=True, exist_ok=True)
        for name, content in files.items():
            path = tmp_path / "course" / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content.encode() if isinstance(content, str) else content)
        return tmp_path / "course"

    return write
