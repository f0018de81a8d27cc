"""The budget of a search, and its progress bar."""

from __future__ import annotations

from numbers import Integral
from typing import TYPE_CHECKING

from symbound.errors import InputError, UndecidedError

if TYPE_CHECKING:
    from rich.progress import Progress

# A step is one machine word handled by NumPy; an operation in the interpreter counts as many.
DEFAULT_BUDGET = 3 * 10**10
INTERPRETED = 40
_STEPS_A_REFRESH = 10**8
# After this share of the budget, a search that is on course to exceed it several times over is given up.
_TRIAL_SHARE, _HOPELESS_FACTOR = 0.01, 3


def whole_number(name: str, value: object, least: int) -> int:
    if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < least:
        raise InputError(f"{name} must be a whole number, at least {least}, not {value!r}")
    return int(value)


class Work:
    """Counts the steps of a task. With ``progress=None``, a long one shows a bar if stderr is a terminal."""

    def __init__(self, task: str, budget: int = DEFAULT_BUDGET, progress: bool | None = None) -> None:
        self.task = task
        self.budget = whole_number("budget", budget, 1)
        self.spent = 0
        self.known = ""
        self._progress = progress
        self._bar: Progress | None = None
        self._next_refresh = 0 if progress else _STEPS_A_REFRESH

    def __enter__(self) -> Work:
        return self

    def __exit__(self, *_: object) -> None:
        if self._bar:
            self._bar.stop()

    def spend(self, steps: int, done: float | None = None) -> None:
        """``done`` is the finished share of the task, if known; the bar otherwise shows the budget's."""
        self.expect(steps)
        self.spent += steps
        if self.spent >= self._next_refresh and self._progress is not False:
            self._next_refresh = self.spent + _STEPS_A_REFRESH
            self._show(self.spent / self.budget if done is None else done)

    def expect(self, steps: float) -> None:
        """Refuse now if that many more steps would break the budget."""
        if self.spent + steps > self.budget:
            known = f" ({self.known})" if self.known else ""
            raise UndecidedError(
                f"finding {self.task} takes more than the budget of {self.budget:,} steps{known};"
                " use fewer points or hypotheses, or pass a larger budget="
            )

    def extrapolate(self, since: int, done: int, cases: int) -> None:
        """Refuse a search whose first cases, begun at step ``since``, show it to be hopeless."""
        if (spent := self.spent - since) > _TRIAL_SHARE * self.budget:
            self.expect(spent * cases // max(1, done) // _HOPELESS_FACTOR)

    def _show(self, done: float) -> None:
        if self._bar is None:
            from rich.console import Console
            from rich.progress import Progress

            console = Console(stderr=True)
            if not (self._progress or console.is_terminal):
                self._progress = False
                return
            self._bar = Progress(console=console, transient=not self._progress, redirect_stdout=False)
            self._bar.add_task(f"Finding {self.task}", total=1)
            self._bar.start()
        self._bar.update(self._bar.task_ids[0], completed=done)
