"""Markdown as LaTeX with the same line numbers: the maths stays, and prose and code are blanked."""

from __future__ import annotations

import html
import re

_PIECES = re.compile(
    r"""
      \0[^\n]*
    | ^[ \t>]*(?P<fence>`{3,}|~{3,})[ \t]*(?P<language>[^\n`]*)\n(?P<code>.*?)(?:^[ \t>]*(?P=fence)|\Z)
    | (?P<ticks>`+)[^\n]*?(?P=ticks)
    | <!--\s*(?P<directive>symbound:.*?)--> | <!--.*?(?:-->|\Z)
    | ^[ \t>]*%[ \t]*(?P<comment>symbound:[^\n]*)
    | \\[\\$]
    | (?P<display>\$\$.*?(?:\$\$|\Z) | \\\[(?:(?!\n\n).)*?\\\]
        | \\begin\{(?P<environment>[\w*]+)\}.*?(?:\\end\{(?P=environment)\}|\Z))
    | \$\s*(?P<definitions>\\(?:newcommand|renewcommand|def|Declare)[^$]*)\$
    | (?P<prose>[^\s`$<\\]+|\S)
    """,
    re.VERBOSE | re.DOTALL | re.MULTILINE | re.IGNORECASE,
)
_ESCAPED = re.compile(r"(?<!\\)\\_|&(?:lt|gt|amp);")  # from Markdown itself, not from TeX

_CALL_OUT = re.compile(r"^( *)(?:!!!|\?\?\?\+?|===(?= \")|:|\[\^\w+\]:) ", re.MULTILINE)


def as_latex(markdown: str) -> str:
    return _PIECES.sub(_converted, _with_code_marked(markdown)).replace("\0", "")


def _with_code_marked(markdown: str) -> str:
    """Starts each line of indented code with a null. The body of a list item or a call-out is no code."""
    from markdown_it import MarkdownIt

    lines = markdown.split("\n")
    for block in MarkdownIt().disable("inline").parse(_CALL_OUT.sub(r"\1- .", markdown)):
        if block.type == "code_block" and block.map:
            for number in range(*block.map):
                lines[number] = "\0" + lines[number]
    return "\n".join(lines)


def _converted(match: re.Match[str]) -> str:
    if match["display"]:
        kept = _ESCAPED.sub(lambda escape: html.unescape(escape[0]).lstrip("\\"), match["display"])
    elif match["fence"] and match["language"].strip("{} ") == "math":
        kept = f"\\[\n{match['code']}\\]"
    elif directive := match["directive"] or match["comment"]:
        kept = f"% {' '.join(directive.split())}"
    else:
        kept = match["definitions"] or ("" if match["prose"] == ">" else ".")
    if "\n" in kept and _is_quoted(match):
        kept = re.sub(r"\n[ \t>]*>", "\n", kept)
    return kept + "\n" * (match[0].count("\n") - kept.count("\n"))


def _is_quoted(match: re.Match[str]) -> bool:
    line_start = match.string.rfind("\n", 0, match.start()) + 1
    return match.string[line_start : match.end()].lstrip().startswith(">")
