"""What the standard commands and environments of LaTeX mean to a reader."""

from __future__ import annotations

import re


def words(text: str) -> frozenset[str]:
    return frozenset(text.split())


def named(names: str) -> frozenset[str]:
    return frozenset("\\" + name for name in names.split())


RULE = r"\hrule"
FAULTY = "wrong|false|incorrect|flawed|bogus|fake|faulty|erroneous|fallacious|buggy|untrue|invalid"
"""Words by which notes disown a claim."""

HEADINGS = {
    "\\" + name: level
    for level, name in enumerate(
        ["part", "chapter", "section", "subsection", "subsubsection", "paragraph", "subparagraph"], -1
    )
}
REFERENCES = named("ref eqref cref Cref autoref Autoref vref nameref labelcref prettyref pageref")
EMPHASIS = named("emph textit textbf textsl textsc underline alert")
EMPHASIS_SWITCHES = named("em it bf sl sc itshape bfseries slshape scshape")
END_OF_PROOF = named("qed qedsymbol QED endproof blacksquare square Box hfillqed")
PARAGRAPH_BREAKS = named("bigskip medskip smallskip newpage clearpage framebreak State STATE Statex")
SPACES = named(r"\ , ; : quad qquad newline linebreak hfill enspace space thinspace and") | {"\\ ", "\\"}
TEXT_IN_MATH = named("text textrm textnormal textit textbf textsf texttt textup mbox hbox emph tag intertext")

SILENT = {
    "\\" + name: count
    for count, names in enumerate(
        [
            """noindent indent centering raggedright raggedleft maketitle titlepage tableofcontents vfill pause
            tiny scriptsize footnotesize small normalsize large Large LARGE huge Huge normalfont rm sf tt rmfamily
            sffamily ttfamily upshape mdseries selectfont boldmath unboldmath hline toprule midrule bottomrule
            appendix nonumber notag qedhere allowdisplaybreaks displaybreak pagebreak nopagebreak nobreak allowbreak
            leavevmode strut sloppy begingroup endgroup bgroup egroup footnotemark printbibliography onslide
            frontmatter mainmatter backmatter FloatBarrier endlecture hrulefill dotfill EndFor EndWhile EndIf ENDFOR
            ENDWHILE ENDIF DontPrintSemicolon SetAlgoLined SetAlgoNoLine BlankLine DIFaddbegin DIFaddend
            DIFdelbegin DIFdelend DIFaddbeginFL DIFaddendFL DIFdelbeginFL DIFdelendFL / - @""",
            """cite citep citet citealp citeauthor citeyear parencite textcite autocite footcite nocite index vspace
            includegraphics color bibliography bibliographystyle title author date institute subtitle thanks todo
            pagestyle thispagestyle theoremstyle hypersetup usetheme usecolortheme usetikzlibrary tikzset lstset
            geometry graphicspath newcounter stepcounter refstepcounter phantom hphantom vphantom marginpar
            lstinputlisting includepdf cline linespread framesubtitle note url Comment COMMENT tcp tcc
            hyperlink hypertarget href textcolor colorbox scalebox raisebox rotatebox require""",
            """setlength addtolength setcounter addtocounter numberwithin fontsize rule setbeamertemplate
            setbeamercolor markboth resizebox fcolorbox multicolumn multirow colorlet""",
            "definecolor addcontentsline",
        ]
    )
    for name in names.split()
}
"""Commands that say nothing, with the number of arguments that go with them."""
TRANSPARENT = named(
    """textcolor colorbox fcolorbox scalebox resizebox raisebox boxed Aboxed fbox ensuremath alert uncover visible
    onslide smash mathclap mathllap mathrlap lefteqn shoveleft shoveright DIFadd DIFaddFL added chadded"""
)
"""In a formula, their last argument stands for itself."""
STRUCK = named("sout xout st textst cancel bcancel xcancel cancelto")
"""They draw a line through their argument. In a formula it may be deleted, or may cancel against another part."""
DELETED = named("DIFdel DIFdelFL deleted chdeleted invisible")
REPLACEMENTS = named("replaced chreplaced")
"""The new text, then the old."""
TAKING_TURNS = {r"\only": 1, r"\alt": 2, r"\temporal": 3}
"""Beamer's commands that put different text in one place on different slides, with their numbers of arguments."""

CHARACTERS = {
    "\\" + name: text
    for name, text in (
        dict(zip("%&$#_{}", "%&$#_{}", strict=True))
        | dict.fromkeys(["dots", "ldots", "textellipsis"], "...")
        | {"ss": "ß", "o": "ø", "l": "ł", "L": "Ł", "i": "i", "ae": "æ", "S": "§", "LaTeX": "LaTeX", "TeX": "TeX"}
        | {"textendash": "-", "textemdash": "—", "textquotesingle": "'", "slash": "/", "ie": "i.e.", "eg": "e.g."}
        | {"iid": "i.i.d.", "Require": "Input: ", "REQUIRE": "Input: ", "KwIn": "Input: ", "Ensure": "Output: "}
        | {"ENSURE": "Output: ", "KwOut": "Output: ", "For": " for ", "FOR": " for ", "Return": " return "}
        | {"If": " if ", "IF": " if ", "lIf": " if ", "While": " while ", "WHILE": " while ", "RETURN": " return "}
    ).items()
}
ACCENTS = dict(
    zip(
        (rf"\{sign}" for sign in "\"'`^~=.Hcvuk"),
        "\u0308\u0301\u0300\u0302\u0303\u0304\u0307\u030b\u0327\u030c\u0306\u0328",
        strict=True,
    )
)

DISPLAYS = words(
    "equation align alignat flalign gather multline eqnarray displaymath dmath IEEEeqnarray empheq xalignat"
)
INNER_DISPLAYS = words("aligned gathered split cases dcases array alignedat")
"""These belong inside a formula, but MathJax also takes them alone."""
LISTS = re.compile("itemize|enumerate|description|(?:compact|inpara)(?:item|enum)|^list$", re.IGNORECASE)
FIGURES = words("figure table wrapfigure marginfigure sidewaysfigure")
PICTURES = words("tikzpicture tikzcd picture pspicture axis thebibliography asy forest titlepage")
TITLED_BOXES = words("block alertblock exampleblock")
BOXES = words("framed mdframed tcolorbox shaded quote quotation boxedminipage")
ENVIRONMENT_ARGUMENTS = {
    **dict.fromkeys(
        ["minipage", "boxedminipage", "column", "tabular", "longtable", "multicols", "subfigure", "spacing"], 1
    ),
    **dict.fromkeys(["alignat", "alignedat", "xalignat", "IEEEeqnarray", "empheq", "adjustbox"], 1),
    **dict.fromkeys(["wrapfigure", "tabularx", "list", "adjustwidth"], 2),
}

_FIXED = (
    HEADINGS.keys()
    | REFERENCES
    | named(
        """item label tag caption footnote emph textbf textit text proof endproof qed qedhere par maketitle cite left
        right frac sqrt sum [ ] ( ) \\ frametitle DIFdel DIFdelFL DIFadd DIFaddFL deleted widebar widecheck"""
    )
)
_FIXED_ENVIRONMENTS = DISPLAYS | INNER_DISPLAYS | FIGURES | {"itemize", "enumerate", "frame", "document"}


def keeps_meaning(name: str) -> bool:
    """Whether redefining this command or environment can only change how it looks."""
    return name in _FIXED or name.partition("{")[2].rstrip("*}") in _FIXED_ENVIRONMENTS
