"""From a path or a string to a document."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from ...language.location import Edit, Span
from ..assertion import Problem
from .expansion import Expander, usual_macros
from .files import NOTE_SUFFIXES, TEX_SUFFIXES, Empty, Tree, Unreadable, read_source, source_of
from .inputs import Inputs
from .latex import Context, read_blocks, read_runs
from .model import Block, Directive, Document, Paragraph, Reference, walk
from .notebook import markdown_cells
from .project import input_offset, preambles
from .proofs import with_proofs_linked
from .settings import configured_macros
from .text import Source, Text
from .tokens import Comment, Findings, Token, lex, normalised


def load(path: str | Path, edits: Sequence[Edit] = ()) -> Document:
    """Never raises for bad input: a file that cannot be read gives a document with one fatal problem."""
    path = Path(path)
    try:
        return _document(read_source(path), Tree(path), edits)
    except Unreadable as reason:
        return _refused(str(path), reason)


def parse(content: str, suffix: str = ".tex", edits: Sequence[Edit] = ()) -> Document:
    """Notes given as a string, in the format of `suffix`. They can read no file."""
    try:
        return _document(source_of("notes" + suffix, content), None, edits)
    except Unreadable as reason:
        return _refused("notes" + suffix, reason)


def _refused(name: str, reason: Unreadable) -> Document:
    return Document(problems=(Problem(Span(name, 1, 1, 1, 1), str(reason), fatal=not isinstance(reason, Empty)),))


def _document(source: Source, tree: Tree | None, edits: Sequence[Edit]) -> Document:
    source = source.edited(edits)
    suffix = Path(source.name).suffix.lower()
    if suffix not in NOTE_SUFFIXES + TEX_SUFFIXES:
        raise Unreadable(f"notes must be in a file that ends in one of {', '.join(NOTE_SUFFIXES)}")
    if not source.content.strip():
        raise Empty("the file is empty")
    findings = Findings()
    inputs = Inputs(tree, findings, edits)
    expander = Expander(inputs, usual_macros())
    text = inputs.add(source)
    is_latex = suffix in TEX_SUFFIXES or (suffix == ".txt" and r"\begin{document}" in source.content)
    if is_latex:
        tokens = _latex_tokens(text, expander)
    else:
        tokens = _markdown_tokens(markdown_cells(source) if suffix == ".ipynb" else text, expander, suffix)
    context = Context(findings, expander.theorems, ocr=suffix == ".txt" and not is_latex)
    content = with_proofs_linked(read_blocks(tokens, context))
    comments = [comment for origin, comment in findings.comments.items() if origin.source not in inputs.muted]
    directives = [_directive(comment, expander, context) for comment in comments]
    covers = inputs.leading_to(set(_sources_of(content)))
    return Document(content, tuple(filter(None, directives)), inputs.problems(), inputs.sources, context.ocr, covers)


def _sources_of(content: tuple[Block | Paragraph, ...]) -> Iterator[Source]:
    for part in walk(content):
        for run in part.title if isinstance(part, Block) else part.runs:
            if not isinstance(run, Reference):
                yield from (origin.source for string, origin in run.text.pieces() if string.strip())


def _latex_tokens(text: Text, expander: Expander) -> list[Token]:
    inputs, findings = expander.inputs, expander.findings
    for root in preambles(text.origins[0].source, inputs.tree) if inputs.tree else ():
        whole = inputs.add(root, text.origin(0, 0), nested=False)
        opening = re.search(r"(?m)^[^%\n]*?\\begin\s*\{document\}", root.content)
        body = opening.end() if opening else len(whole)
        expander.expand(lex(whole[:body], findings))
        # The body is cut short at the chapter, perhaps within a conditional, so its faults may be of our making.
        inputs.macros_only, problems = True, dict(findings.problems)
        expander.expand(lex(whole[body : input_offset(root, text.origins[0].source)], findings))
        inputs.macros_only, findings.problems = False, problems
        findings.comments.clear()
    return expander.expand(lex(text, findings))


def _markdown_tokens(text: Text, expander: Expander, suffix: str) -> list[Token]:
    from .markdown import markdown_tokens  # LaTeX notes need not wait for markdown-it to load.

    expander.scoped = False
    for definition in configured_macros(normalised(text), expander.inputs):
        expander.expand(definition)
    return expander.expand(markdown_tokens(text, expander.inputs, plain=suffix == ".txt"))


def _directive(comment: Comment, expander: Expander, context: Context) -> Directive | None:
    words = comment.words
    command = re.match(r"(assume|ignore)\b(?:(?<=ignore)\s*\[([^\]]*)\]?)?:?\s*", words.string, re.IGNORECASE)
    if command is None:
        context.findings.report(words.origin(), "a lemmacheck comment must say `assume ...` or `ignore`")
        return None
    argument = read_runs(expander.expand(lex(words[command.end() :], context.findings)), context)
    if command[1].lower() == "assume":
        return Directive("assume", argument, words.span(), comment.trailing)
    rules = tuple((command[2] or "").replace(",", " ").split())
    return Directive("ignore", argument, words.span(), comment.trailing, rules)
