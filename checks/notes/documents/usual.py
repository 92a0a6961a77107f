"""Macros that come from packages, or that nearly every author defines alike. A definition in the notes wins."""

ALWAYS = r"""
\DeclarePairedDelimiter{\norm}{\lVert}{\rVert} \DeclarePairedDelimiter{\abs}{\lvert}{\rvert}
\DeclarePairedDelimiter{\floor}{\lfloor}{\rfloor} \DeclarePairedDelimiter{\ceil}{\lceil}{\rceil}
\def\R{\mathbb{R}} \def\RR{\mathbb{R}} \def\reals{\mathbb{R}} \def\Reals{\mathbb{R}} \def\N{\mathbb{N}}
\def\E{\mathbb{E}} \def\EE{\mathbb{E}} \def\P{\mathbb{P}} \def\PP{\mathbb{P}} \def\Z{\mathbb{Z}} \def\ZZ{\mathbb{Z}}
\def\mleft{\left} \def\mright{\right} \def\PackageError#1#2#3{} \def\PackageWarning#1#2{} \def\typeout#1{}
\DeclareMathOperator{\argmin}{argmin} \DeclareMathOperator{\argmax}{argmax}
\DeclareMathOperator{\tr}{tr} \DeclareMathOperator{\Tr}{tr} \DeclareMathOperator{\trace}{tr}
\DeclareMathOperator{\Var}{Var} \DeclareMathOperator{\Cov}{Cov} \DeclareMathOperator{\diag}{diag}
\DeclareMathOperator{\rank}{rank} \DeclareMathOperator{\sign}{sign} \DeclareMathOperator{\prox}{prox}
\DeclareMathOperator{\dom}{dom}
\def\grad{\nabla} \def\eps{\varepsilon} \def\defeq{:=}
\def\nicefrac{\frac} \def\sfrac{\frac} \def\mathds{\mathbb} \def\mathbbm{\mathbb} \def\Bbb{\mathbb}
\NewDocumentCommand{\ip}{s m g}{\langle #2\IfValueT{#3}{, #3}\rangle}
\let\inner\ip \let\iprod\ip \let\innerprod\ip \let\inprod\ip \let\dotp\ip
\def\mathpalette#1#2{#1\textstyle{#2}} \NewDocumentCommand{\raisebox}{m o o m}{\mbox{#4}}
\def\vect{\boldsymbol} \def\matr{\boldsymbol} \def\bs{\boldsymbol} \def\given{\mid}
\def\lt{<} \def\gt{>}
\def\xspace{} \def\relax{} \def\protect{} \def\delimsize{} \def\ignorespaces{} \def\unskip{}
\def\global{} \def\long{} \def\makeatletter{} \def\makeatother{}
\def\texorpdfstring#1#2{#1} \def\IfFileExists#1#2#3{} \def\mathchoice#1#2#3#4{#1}
"""

_LEIBNIZ = r"""
\NewDocumentCommand{\NAME}{s o m g g}{\IfValueTF{#5}{\frac{SIGN^2 #3}{SIGN #4 SIGN #5}}{\frac
    {SIGN\IfValueT{#2}{^{#2}} \IfValueT{#4}{#3}}{SIGN \IfValueTF{#4}{#4}{#3}\IfValueT{#2}{^{#2}}}}}
"""
"""With one argument, as in `\\dv{x} f`, that is the variable."""


def _derivative(name: str, sign: str) -> str:
    return _LEIBNIZ.replace("NAME", name).replace("SIGN", sign)


ALWAYS += _derivative("pdv", r"\partial")

PACKAGES = {
    "physics": r"""
        \NewDocumentCommand{\vb}{s m}{\mathbf{#2}} \NewDocumentCommand{\va}{s m}{\vec{#2}} \def\vdot{\cdot}
        \NewDocumentCommand{\innerproduct}{s m g}{\langle #2, \IfValueTF{#3}{#3}{#2}\rangle}
        \let\ip\innerproduct \let\braket\innerproduct
        \NewDocumentCommand{\qty}{g}{\IfValueT{#1}{(#1)}}
        \def\pqty#1{(#1)} \def\bqty#1{[#1]} \def\Bqty#1{\{#1\}}
        \def\vqty#1{|#1|} \def\dd{\,\mathrm{d}} \def\gradient{\nabla} \def\order#1{O(#1)} \def\flatfrac{\frac}
        \def\qq#1{\quad\text{#1}\quad} \def\qc{,\quad} \def\qand{\qq{and}} \def\qfor{\qq{for}} \def\qif{\qq{if}}
        \def\qall{\qq{all}} \def\qotherwise{\qq{otherwise}}
    """
    + _derivative("dv", r"\mathrm{d}")
    + _derivative("pdv", r"\partial"),
    "commath": r"""
        \newcommand{\del}[2][]{(#2)} \newcommand{\sbr}[2][]{[#2]} \newcommand{\cbr}[2][]{\{#2\}} \let\set\cbr
        \let\enVert\norm \let\envert\abs \def\dif{\,\mathrm{d}}
    """
    + _derivative("od", r"\mathrm{d}")
    + _derivative("pd", r"\partial"),
    "derivative": _derivative("odv", r"\mathrm{d}") + _derivative("pdv", r"\partial"),
    **dict.fromkeys(["diffcoeff", "esdiff"], _derivative("diff", r"\mathrm{d}") + _derivative("diffp", r"\partial")),
    "siunitx": r"\newcommand{\num}[2][]{#2}",
    "braket": r"\def\set#1{\{#1\}} \let\Set\set \def\braket#1{\langle #1\rangle} \let\Braket\braket",
}
