"""The rules that make statements. ``kernel.derive`` is the only constructor, and only this package calls it."""
