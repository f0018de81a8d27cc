"""The steps behind a statement, as numbered paragraphs."""

from __future__ import annotations

from collections import Counter
from dataclasses import replace

import sympy as sp

from symbound.narration.glossary import Glossary, sentences
from symbound.narration.phrases import (
    asserted,
    at_least,
    event_math,
    event_words,
    is_long,
    joined,
    probability,
    with_probability,
)
from symbound.relations import Region, Relation
from symbound.render import Detail, region_prose
from symbound.statements.events import Event, Quantified
from symbound.statements.prose import Display, Math, Paragraph, Prose, Row, Template, listed, prose
from symbound.statements.setting import class_name
from symbound.statements.steps import Link, Statement, Step

Content = list[Prose | Display]

# A step by one of these rules continues the paragraph of its premise, if nothing else uses that premise.
_CONTINUING = ("relax", "subs", "complement", "title")
_MOST_TERMS_SHOWN = 4


class Narrator:
    def __init__(self, root: Statement, detail: Detail, glossary: Glossary, shown: set[object]) -> None:
        self.root, self.detail, self.glossary, self.shown = root, detail, glossary, shown
        self.names: dict[Event, Math] = {}
        self.supposed = root.region
        history = root.history(stop=self._is_quoted)
        support = {s: () if self._is_quoted(s) else s.step.support for s in history}
        uses = Counter(premise for premises in support.values() for premise in premises)
        runs: dict[Statement, list[Statement]] = {}
        for statement in history:
            if statement.step.rule in _CONTINUING and support[statement] and uses[support[statement][0]] == 1:
                runs[statement] = [*runs.pop(support[statement][0]), statement]
            else:
                runs[statement] = [statement]
        asides = {s.step.premises[1] for s in history if s.step.rule == "cases" and support[s]}
        self.runs = [run for last, run in runs.items() if last is root or not self._is_aside(last, asides)]
        self.numbers = {statement: number for number, run in enumerate(self.runs, 1) for statement in run}
        self.united = {
            part.event
            for s in history
            if s.step.rule == "union" and is_long(s.event)
            for part in s.step.premises
        }

    def _is_quoted(self, statement: Statement) -> bool:
        titled = statement.title is not None and statement is not self.root
        return titled and (self.detail == "brief" or statement in self.shown)

    def _is_aside(self, statement: Statement, second_cases: set[Statement]) -> bool:
        """Whether a few words in a margin or sentence say all of it."""
        if statement.step.rule == "definition":
            return statement.kind == "fact" or statement in second_cases
        return statement.step.rule == "instance" or (self._is_quoted(statement) and statement.kind == "fact")

    def paragraphs(self) -> tuple[Paragraph, ...]:
        numbered = len(self.runs) > 1
        return tuple(
            Paragraph(_tidied(self._run(run)), f"Step {number}." if numbered else "")
            for number, run in enumerate(self.runs, 1)
        )

    def _run(self, run: list[Statement]) -> Content:
        content: Content = []
        steps = _worth_telling(run)
        for statement, following in zip(steps, [*steps[1:], None], strict=True):
            rule, last = statement.step.rule, _last_display(content)
            continues_display = rule == "relax" and last is not None
            content.insert(0 if continues_display else len(content), self._preamble(statement))
            if self._is_quoted(statement):
                content += self._stated(prose("By an earlier theorem ({}),", statement.title.name), statement)
            elif last is not None and continues_display:
                rows = (*last.rows, *self._rows(statement.step.links))
                content[content.index(last)] = replace(last, rows=rows)
            elif rule in ("conclude", "subs") and following and following.step.rule == "complement":
                content.append(self._before_complement(statement, following.chance))
            else:
                content += getattr(self, f"_{rule.replace(' ', '_')}")(statement)
            if self.detail == "full" and not self._is_quoted(statement):
                content += _checks(statement.step.links)
        return content

    def _preamble(self, statement: Statement) -> Prose:
        """What the step supposes beyond the theorem's own suppositions, and any name that it brings in."""
        new = tuple(c for c in statement.region.conditions if c not in self.supposed.conditions)
        whole = statement.region.integers - self.supposed.integers
        self.supposed = _still_supposed(self.supposed, statement.step) & self.root.region & statement.region
        terms = [statement.chance, *(link.rhs for link in statement.step.links)]
        return sentences(
            [
                self.glossary.suppositions(statement.setting) if statement.setting.find("ghost") else Prose(),
                self.glossary.introductions(statement.event, terms, fixed=statement.step.rule == "chain"),
                prose("Suppose for now that {}.", region_prose(Region(new, whole))) if new else Prose(),
                self._naming(statement),
            ]
        )

    def _naming(self, statement: Statement) -> Prose:
        event = self.glossary.abbreviated(statement.event)
        needs_name = statement.event in self.united or is_long(event, self.names)
        if statement.kind != "bound" or event in self.names or not needs_name:
            return Prose()
        self.names[event] = sp.Symbol(f"A_{len(self.names) + 1}")
        return prose("Let {} be the event that {}.", self.names[event], event_words(event))

    def _chance(self, event: Event) -> Template:
        return probability(event_math(self.glossary.abbreviated(event), self.names))

    def _words(self, statement: Statement) -> Prose:
        return Prose() if self.detail == "brief" else statement.step.words

    def _reference(self, statement: Statement) -> Prose:
        if statement in self.numbers:
            return prose(f"Step {self.numbers[statement]}")
        if statement.step.rule == "instance":
            source = statement.step.premises[0]
            at = prose("{} at {}", self._reference(source), statement.step.subject)
            return at if source in self.numbers else self._reference(source)
        return prose("{}", statement.title.name) if statement.title else statement.step.words

    def _reason(self, link: Link) -> Prose | None:
        parts = [*filter(None, [link.reason]), *dict.fromkeys(map(self._reference, link.facts))]
        return prose("; ".join(["{}"] * len(parts)), *parts) if parts else None

    def _rows(self, links: tuple[Link, ...]) -> list[Row]:
        abbreviated = self.glossary.abbreviated
        return [
            Row(None, link.op, abbreviated(link.rhs), self._reason(link) or prose("algebra"))
            for link in links
        ]

    def _stated(self, opening: Prose, statement: Statement, reason: Prose | None = None) -> Content:
        """A sentence that begins with ``opening`` and ends with the statement's claim."""
        event = self.glossary.abbreviated(statement.event)
        if statement.kind == "bound":
            return [opening, Display((Row(self._chance(event), "<=", statement.chance, reason),))]
        if statement.kind == "guarantee":
            opening = prose("{} {}", opening, with_probability(statement.chance))
        return list(asserted(opening, event))

    def _through(
        self, opening: Prose, statement: Statement, middle: Math, why: Prose, source: Prose
    ) -> Content:
        first = Row(self._chance(statement.event), "<=", middle, why)
        return [opening, Display((first, Row(None, "<=", statement.chance, source)))]

    def _result(self, statement: Statement) -> Content:
        citation, words = statement.step.citation, self._words(statement)
        if (
            citation
            and len(self.runs) == 1
            and statement.event == self.root.event
            and statement.chance == self.root.chance
        ):
            return [words, prose("The rest is {}, which we cite rather than prove.", citation.name)]
        opening = prose("By {},", citation.name) if citation else prose("So")
        return [
            words,
            *self._stated(
                opening, statement, None if citation or statement.kind != "bound" else prose("independence")
            ),
        ]

    def _transfer(self, statement: Statement) -> Content:
        opening = prose(
            "By {} and {},", self._reference(statement.step.premises[0]), statement.step.citation.name
        )
        return [self._words(statement), *self._stated(opening, statement)]

    def _definition(self, statement: Statement) -> Content:
        if statement.kind == "fact":
            return self._stated(prose("By definition,"), statement)
        return self._stated(prose("Since {},", statement.step.words), statement)

    def _assume(self, statement: Statement) -> Content:
        why = prose(" ({})", statement.step.words) if statement.step.words.parts else Prose()
        return self._stated(prose("It is assumed, not proved{}, that", why), statement, prose("assumed"))

    def _title(self, statement: Statement) -> Content:
        return [prose("This is {}.", self._reference(statement.step.premises[0]))]

    def _instance(self, statement: Statement) -> Content:
        return self._stated(
            prose(
                "Applied to {}, this ({}) gives",
                statement.step.subject,
                self._reference(statement.step.premises[0]),
            ),
            statement,
        )

    def _steps(self, statements: tuple[Statement, ...]) -> Prose:
        numbers = sorted({self.numbers[statement] for statement in statements})
        if len(numbers) > _MOST_TERMS_SHOWN:
            return prose(f"Steps {numbers[0]} to {numbers[-1]}")
        return prose("{} {}", "Steps" if len(numbers) > 1 else "Step", listed(list(map(str, numbers))))

    def _union(self, statement: Statement) -> Content:
        parts = statement.step.premises
        if statement.kind == "guarantee":
            words = "By the union bound, {} hold together with probability at least {}."
            return [prose(words, self._steps(parts), at_least(statement.chance))]
        terms: list[Math] = [
            self._chance(part.event)
            for part in (parts if len(parts) <= _MOST_TERMS_SHOWN else (parts[0], parts[-1]))
        ]
        if len(parts) > _MOST_TERMS_SHOWN:
            terms.insert(1, Template(r"\dots", "…"))
        opening = prose("However the events depend on one another,")
        return self._through(
            opening, statement, joined(terms, " + ", " + "), prose("union bound"), self._steps(parts)
        )

    def _union_over(self, statement: Statement) -> Content:
        event, (each,), excluded = statement.event, statement.step.premises, statement.step.subject
        assert isinstance(event, Quantified)
        h, name = event.variables[0], class_name(event.domain)
        applies = prose("The result of {} holds for each {} in {}", self._reference(each), h, name)
        applies += (
            prose(".") if excluded is None else prose(", and for {} the bad event is impossible.", excluded)
        )
        if statement.kind == "guarantee":
            return [applies, *self._stated(prose("So by the union bound,"), statement)]
        index = (
            Template(r"#1 \in #2", "#1 ∈ #2", (h, name)) if excluded is None else Relation(h, "!=", excluded)
        )
        total = Template(r"\sum_{#1} #2", "Σ_{#1} #2", (index, self._chance(each.event)))
        return [
            applies,
            *self._through(prose("Therefore"), statement, total, prose("union bound"), self._reference(each)),
        ]

    def _weighted_union(self, statement: Statement) -> Content:
        h, share = statement.event.variables[0], statement.chance * statement.step.subject
        each = prose(
            "Apply {} to each {} with {} in place of {}.",
            self._reference(statement.step.premises[0]),
            h,
            share,
            statement.chance,
        )
        return [each, *self._stated(prose("{}, so by the union bound,", statement.step.words), statement)]

    def _inclusion(self, statement: Statement) -> Content:
        (larger,), reason = statement.step.premises, self._reason(statement.step.links[0])
        old, new = (self.glossary.abbreviated(s.event) for s in (larger, statement))
        cause = prose("{} happens", self.names[new]) if new in self.names else event_words(new)
        effect = event_math(old, self.names)
        effect = prose("{} happens", effect) if effect != event_math(old) else event_words(old)
        implication = prose("If {}, then {}{}.", cause, effect, prose(" ({})", reason) if reason else "")
        chain = self._through(
            prose("So"), statement, self._chance(larger.event), prose("inclusion"), self._reference(larger)
        )
        return [implication, *chain]

    def _cases(self, statement: Statement) -> Content:
        (first, second), split = statement.step.premises, statement.step.subject
        covered = prose(
            "The case {} is settled by {}. If instead {},", split, self._reference(first), split.negated()
        )
        if second in self.numbers:
            otherwise = prose("{} gives the same bound or a smaller one.", self._reference(second))
        elif second.chance == 0:
            otherwise = prose("the event cannot happen.")
        else:
            otherwise = prose("the bound is at least 1.")
        finished = statement.event == self.root.event and statement.chance == self.root.chance
        return [
            covered,
            otherwise,
            *([] if finished else self._stated(prose("So in either case"), statement)),
        ]

    def _relax(self, statement: Statement) -> Content:
        (sharper,) = statement.step.premises
        first = Row(self._chance(statement.event), "<=", sharper.chance, self._reference(sharper))
        return [prose("Weaken the bound:"), Display((first, *self._rows(statement.step.links)))]

    def _setting_values(self, statement: Statement) -> Prose:
        values = [
            prose("{} in place of {}", new, old) if old in new.free_symbols else Relation(old, "==", new)
            for old, new in statement.step.subject.items()
        ]
        (premise,) = statement.step.premises
        same_paragraph = self.numbers.get(premise) == self.numbers[statement]
        return prose("Put {}", listed(values)) + (
            Prose() if same_paragraph else prose(" in {}", self._reference(premise))
        )

    def _subs(self, statement: Statement) -> Content:
        return [prose("{}.", self._setting_values(statement)), *self._stated(prose("Then"), statement)]

    def _before_complement(self, statement: Statement, chance: sp.Expr) -> Prose:
        if statement.step.rule == "subs":
            return prose("{}, which makes the bound at most {}.", self._setting_values(statement), chance)
        good, fact = statement.step.premises
        return prose("{} holds whenever the event of {} does.", self._reference(fact), self._reference(good))

    def _complement(self, statement: Statement) -> Content:
        (premise,) = statement.step.premises
        same_paragraph = self.numbers[premise] == self.numbers[statement]
        return self._stated(
            prose("So") if same_paragraph else prose("By {},", self._reference(premise)), statement
        )

    def _chain(self, statement: Statement) -> Content:
        rows = self._rows(statement.step.links)
        if not rows:
            return [prose("There is nothing to prove.")]
        goods = tuple(good for good in statement.given if good in self.numbers)
        opening = prose("On the event of {},", self._steps(goods)) if goods else prose("We have")
        return [
            opening,
            Display((replace(rows[0], lhs=self.glossary.abbreviated(statement.step.subject.lhs)), *rows[1:])),
        ]

    def _conclude(self, statement: Statement) -> Content:
        good, fact = statement.step.premises
        opening = prose(
            "The conclusion of {} can fail only if the event of {} fails. So",
            self._reference(fact),
            self._reference(good),
        )
        return self._stated(opening, statement)


def _still_supposed(region: Region, step: Step) -> Region:
    """A substitution ends what was supposed of its symbols, and a case split ends its case."""
    if step.rule == "subs":
        kept = (c for c in region.conditions if not c.free_symbols & step.subject.keys())
        return Region(tuple(kept), region.integers - step.subject.keys())
    return Region(
        tuple(c for c in region.conditions if c != step.subject or step.rule != "cases"), region.integers
    )


def _worth_telling(run: list[Statement]) -> list[Statement]:
    """Leaves out titles, and the algebra that shows a chosen radius to give the bound it was chosen for."""
    steps = [run[0], *(statement for statement in run[1:] if statement.step.rule != "title")]
    rules = ["", *(statement.step.rule for statement in steps), ""]
    return [
        statement
        for index, statement in enumerate(steps)
        if rules[index : index + 3] != ["subs", "relax", "complement"] or not statement.chance.is_Symbol
    ]


def _last_display(content: Content) -> Display | None:
    """The display that the paragraph ends with, but for empty prose."""
    last = next((item for item in reversed(content) if isinstance(item, Display) or item.parts), None)
    return last if isinstance(last, Display) else None


def _checks(links: tuple[Link, ...]) -> Content:
    explained = [(number, link.explanation) for number, link in enumerate(links, 1) if link.explanation]
    return [
        prose("Check{}: {}", f" of line {number}" if len(links) > 1 else "", why) for number, why in explained
    ]


def _tidied(content: Content) -> tuple[Prose | Display, ...]:
    """Neighbouring sentences as one piece of prose."""
    tidy: Content = []
    for item in content:
        if isinstance(item, Prose) and tidy and isinstance(tidy[-1], Prose):
            tidy[-1] = sentences([tidy[-1], item])
        elif isinstance(item, Display) or item.parts:
            tidy.append(item)
    return tuple(tidy)
